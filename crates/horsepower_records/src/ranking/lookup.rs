//! Finds the file, or the results in the history, that a name on the command line means.

use std::{io, path::Path};

use super::Candidate;
use crate::{DataDir, Error, Listing, compare::difference};

impl Candidate {
    /// Finds each of `names`: a file if there is one, or else a number or a label in the history of
    /// `data_dir`. `number:3` and `label:3` say which is meant.
    ///
    /// A label means the latest result that has it or, if that ended a sweep, the whole sweep.
    pub fn find_all(
        names: &[impl AsRef<Path>],
        data_dir: Option<&DataDir>,
    ) -> Result<Vec<Self>, Error> {
        let mut listing = None;
        let mut find = |name: &Path| {
            // Not `is_file`, since a pipe will do.
            if name.exists() && !name.is_dir() {
                return from_file(name);
            }
            if listing.is_none() {
                listing = data_dir.map(DataDir::listing).transpose()?;
            }
            let found = (listing.as_ref().zip(name.to_str()))
                .map(|(listing, name)| from_history(listing, name));
            found.transpose()?.flatten().ok_or_else(|| not_found(name))
        };
        names.iter().map(|name| find(name.as_ref())).collect()
    }
}

fn from_file(path: &Path) -> Result<Candidate, Error> {
    let number = path.to_str().and_then(as_number);
    let note = number.map(|number| {
        format!("{number} is a file here; write number:{number} for that score in the history")
    });
    Ok(Candidate {
        note,
        ..Candidate::read(path)?
    })
}

fn from_history(listing: &Listing, name: &str) -> Result<Option<Candidate>, Error> {
    if let Some(label) = name.strip_prefix("label:") {
        return by_label(listing, label);
    }
    if let Some(number) = name.strip_prefix("number:").and_then(as_number) {
        return by_number(listing, number);
    }
    let Some(number) = as_number(name).filter(|&number| listing.has_number(number)) else {
        return by_label(listing, name);
    };
    if listing
        .labelled(name)
        .iter()
        .any(|&(other, _)| other != number)
    {
        let reason = format!(
            "it is both a number and a label in the history; write number:{number} or label:{name}"
        );
        return Err(Error::invalid(Path::new(name), reason));
    }
    by_number(listing, number)
}

fn as_number(name: &str) -> Option<usize> {
    name.parse().ok().filter(|_| !name.starts_with('+'))
}

fn by_number(listing: &Listing, number: usize) -> Result<Option<Candidate>, Error> {
    let result = listing.results([number].into_iter())?.pop();
    Ok(result.map(|result| Candidate::result(format!("No. {number}"), result)))
}

fn by_label(listing: &Listing, label: &str) -> Result<Option<Candidate>, Error> {
    let labelled = listing.labelled(label);
    // A sweep records its results one after another, with more threads each time.
    let mut runs = labelled.chunk_by(|a, b| a.0 + 1 == b.0 && a.1 < b.1);
    let Some(run @ &[.., (last, _)]) = runs.next_back() else {
        return Ok(None);
    };
    let results = listing.results(run.iter().map(|&(number, _)| number))?;
    let mut alike = results.chunk_by(|a, b| {
        a.setup.machine == b.setup.machine && difference::in_work(a, b).is_empty()
    });
    let results = alike.next_back().unwrap_or_default();

    let (candidate, latest) = match results {
        [result] => (
            Some(Candidate::result(label, result.clone())),
            format!("number {last}"),
        ),
        _ => (
            Candidate::from_curve(label.to_owned(), results.to_vec()),
            format!(
                "the sweep in numbers {} to {last}",
                last + 1 - results.len()
            ),
        ),
    };
    let note = (labelled.len() > results.len()).then(|| {
        format!(
            "{} results have the label {label:?}; this is the latest, {latest}",
            labelled.len()
        )
    });
    Ok(candidate.map(|candidate| Candidate { note, ..candidate }))
}

fn not_found(name: &Path) -> Error {
    let cause = match name.metadata() {
        Ok(_) => io::Error::new(io::ErrorKind::IsADirectory, "it is a folder"),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => error,
        Err(_) => io::Error::new(
            io::ErrorKind::NotFound,
            "there is no such file, and `horsepower scores` lists no such number or label",
        ),
    };
    Error::reading(name)(cause)
}
