//! Writes an output so that no reader ever sees a part of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Creates missing folders. Links are followed, and devices and pipes are written in place.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => rename_into_place(path, bytes),
        Ok(_) => match fs::canonicalize(path) {
            // `/dev/stdout` can lead to a file, which the shell holds open.
            Ok(target) if target.is_file() && !path.starts_with("/dev") => {
                rename_into_place(&target, bytes)
            }
            _ => fs::write(path, bytes),
        },
        Err(error) if error.kind() == ErrorKind::NotFound => match rename_into_place(path, bytes) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                fs::create_dir_all(folder_of(path))?;
                rename_into_place(path, bytes)
            }
            result => result,
        },
        Err(error) => Err(error),
    }
}

fn rename_into_place(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Opened by us, as tempfile's own files are readable only by their owner.
    let mut temporary = (tempfile::Builder::new().prefix(".wavec"))
        .make_in(folder_of(path), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    Ok(temporary.into_temp_path().persist(path)?)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
