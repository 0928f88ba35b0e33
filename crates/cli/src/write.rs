//! Writes an output so that no reader ever sees a part of it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::TempPath;

/// Creates missing folders. Links are followed, and devices and pipes are written in place.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => overwrite(path, bytes),
        Ok(_) => match fs::canonicalize(path) {
            // `/dev/stdout` can lead to a file, which the shell holds open.
            Ok(target) if target.is_file() && !path.starts_with("/dev") => {
                overwrite(&target, bytes)
            }
            _ => fs::write(path, bytes),
        },
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let temporary = write_beside(path, bytes).or_else(|_| {
                fs::create_dir_all(folder_of(path))?;
                write_beside(path, bytes)
            });
            Ok(temporary?.persist(path)?)
        }
        Err(error) => Err(error),
    }
}

fn overwrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let temporary = write_beside(path, bytes)?;
    // A rename over a file makes ext4 go to the disk, which takes longer than compiling a small
    // shader. An exchange doesn't, and dropping the temporary path then deletes the old file.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*temporary, CWD, path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    Ok(temporary.persist(path)?)
}

fn write_beside(path: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // Opened by us, as tempfile's own files are readable only by their owner.
    let mut temporary = (tempfile::Builder::new().prefix(".wavec"))
        .make_in(folder_of(path), |path| File::create_new(path))?;
    temporary.as_file_mut().write_all(bytes)?;
    Ok(temporary.into_temp_path())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
