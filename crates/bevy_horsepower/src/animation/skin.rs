//! Writes a posed block as the vertex shader reads it: packed vertices, or joint matrices.

use horsepower_anim::{Posed, WriteOnlyWords};
use horsepower_settings::Skinning;

use super::pose::PoseJob;

/// The size of what [`write`] writes for a block of this job.
pub(crate) fn block_words(job: PoseJob, skinning: Skinning) -> usize {
    let lod = &job.model.lods()[job.lod];
    match skinning {
        Skinning::Cpu => lod.block_words(job.kernel),
        Skinning::Gpu => lod.palette_words(job.kernel),
    }
}

pub(crate) fn write(posed: &Posed, skinning: Skinning, out: WriteOnlyWords) {
    match skinning {
        Skinning::Cpu => posed.skin_into(out),
        Skinning::Gpu => posed.matrices_into(out),
    }
}
