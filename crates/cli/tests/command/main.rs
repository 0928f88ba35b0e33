//! Drives the `wavec` binary in a folder of its own, as a build would.

mod building;
mod messages;
mod outputs;
mod peers;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const WAVEC: &str = env!("CARGO_BIN_EXE_wavec");
const GLSL: &str = "#version 450\nlayout(local_size_x = 1) in;\nvoid main() {}\n";
const HLSL: &str = "[numthreads(1, 1, 1)] void main() {}\n";

struct Project(tempfile::TempDir);

#[derive(Debug, PartialEq)]
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        for (name, text) in files {
            project.write(name, text);
        }
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    fn assembly(&self, name: &str) -> String {
        let bytes = self.bytes(name);
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        wavec::disassemble(&words.collect::<Vec<_>>())
    }

    /// The files under a folder, hidden ones too.
    fn files(&self, folder: &str) -> Vec<String> {
        let root = self.path(folder);
        let entries = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
        let name =
            |path: &Path| path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
        entries
            .filter(|entry| !entry.file_type().is_dir())
            .map(|entry| name(entry.path()))
            .collect()
    }

    fn run(&self, arguments: &str) -> Run {
        self.run_program(WAVEC.as_ref(), arguments, "")
    }

    fn run_program(&self, program: &Path, arguments: &str, stdin: &str) -> Run {
        let mut child = (Command::new(program).args(shlex::split(arguments).unwrap()))
            .current_dir(&self.0)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(stdin.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Run { status: output.status.code().expect("killed by a signal"), stdout, stderr }
    }

    /// Returns standard output.
    #[track_caller]
    fn succeeds(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, 0, "wavec {arguments}\n{}", run.stderr);
        run.stdout
    }

    /// Returns standard error.
    #[track_caller]
    fn fails(&self, status: i32, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.status, status, "wavec {arguments}\n{}", run.stderr);
        run.stderr
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
