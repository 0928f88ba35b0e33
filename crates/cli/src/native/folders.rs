//! Finds the shaders among files and folders, and names their modules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;
use wavec::{Options, Source, names};

use crate::driver::normalize;
use crate::job::{EntryPoints, Job};
use crate::product::{Format, Product};

/// In the order of the paths, and by name within a folder. With no `out`, nothing is written.
pub(super) fn jobs(paths: &[PathBuf], out: Option<&Path>, options: &Options) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    let mut seen = FxHashSet::default();
    let mut add = |path: &Path, name: &Path, entry_points| {
        if seen.insert(normalize(path)) {
            let module = out.map(|out| Product::new(out.join(module_name(name)), Format::Binary));
            let job = Job::new(Source::file(path), options.clone(), module.into_iter().collect());
            jobs.push(Job { entry_points, ..job });
        }
    };
    for root in paths {
        if !root.is_dir() {
            add(root, root.file_name().unwrap_or_default().as_ref(), EntryPoints::All);
            continue;
        }
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_file() => entry.into_path(),
                Ok(_) => continue,
                Err(error) if error.loop_ancestor().is_some() => continue,
                // A link that leads nowhere is a job's error if it has a shader's name.
                Err(error) => match error.path() {
                    Some(path) if !path.is_dir() => path.to_owned(),
                    _ => return Err(error).context("can't search a folder"),
                },
            };
            if let Some(entry_points) = entry_points_by_name(&path).filter(|_| !is_hidden(&path)) {
                add(&path, path.strip_prefix(root)?, entry_points);
            }
        }
    }
    ensure!(!jobs.is_empty(), "found no shaders, which end in `.glsl`, `.hlsl` or a stage's name");
    Ok(jobs)
}

/// `a.comp` gives `a.comp.spv`, so that it doesn't meet `a.frag`.
pub(super) fn module_name(source: &Path) -> PathBuf {
    let mut name = source.as_os_str().to_owned();
    name.push(".spv");
    name.into()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// `None` for a header, and for a file that is no shader.
fn entry_points_by_name(path: &Path) -> Option<EntryPoints> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    if names::language(&extension).is_some() {
        return Some(EntryPoints::Any);
    }
    // Not `.cs` or `.ps`, which other languages have taken.
    let stage = names::stage(&extension)?;
    (names::extension(stage) == extension).then_some(EntryPoints::All)
}
