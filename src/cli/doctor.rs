//! `horsepower doctor`.

use anyhow::{Result, ensure};

use super::files::Inputs;
use super::status::{SUCCESS, Status};
use crate::config::JsonFlag;
use crate::doctor::Diagnosis;

pub fn run(json: &JsonFlag) -> Result<Status> {
    let (answer, []) = Inputs::new().prepare_outputs(json, [])?;
    let diagnosis = Diagnosis::of_this_machine()?;
    answer.write(&diagnosis)?;
    ensure!(
        diagnosis.is_healthy(),
        "a kernel failed its self-test, so scores made with it cannot be compared with others"
    );
    Ok(SUCCESS)
}
