//! Runs the workspace's tests, after fetching the validator and the driver if they are missing.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The only platform whose packages are pinned.
const CAN_FETCH: bool = cfg!(all(target_os = "linux", target_arch = "x86_64"));
const PACKAGES: &str = "xtask/fetch/linux-64.txt";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write the snapshots anew from the present output
    #[arg(long)]
    bless: bool,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut tests = cargo(&["test", "--workspace", "--no-fail-fast", "--"]);
    tests.args(&args.filter);
    if args.bless {
        tests.env("UPDATE_EXPECT", "1");
    }
    if !has_validator() || !has_driver() {
        ensure!(
            CAN_FETCH,
            "install SPIRV-Tools, the Vulkan loader and lavapipe, all for Vulkan 1.4: they can \
             only be fetched for Linux on x86-64"
        );
        let tools = fetch()?;
        tests.env("PATH", prepend(tools.join("path"), "PATH")?);
        tests.env("LD_LIBRARY_PATH", prepend(tools.join("loader"), "LD_LIBRARY_PATH")?);
        if env::var_os("WAVEC_TEST_DEVICE").is_none() {
            tests.env("VK_DRIVER_FILES", tools.join("lavapipe.json"));
        }
    }
    std::process::exit(tests.status()?.code().unwrap_or(1))
}

fn cargo(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(crate::root()).args(args);
    command
}

fn has_validator() -> bool {
    let help = Command::new("spirv-val").arg("--help").output();
    help.is_ok_and(|help| String::from_utf8_lossy(&help.stdout).contains("vulkan1.4"))
}

fn has_driver() -> bool {
    let mut probe = cargo(&["run", "--package", "wavec-testsuite", "--", "--lanes"]);
    probe.output().is_ok_and(|output| output.status.success())
}

fn prepend(folder: PathBuf, variable: &str) -> Result<std::ffi::OsString> {
    let old = env::var_os(variable).filter(|old| !old.is_empty());
    Ok(env::join_paths(std::iter::once(folder).chain(old.iter().flat_map(env::split_paths)))?)
}

/// Returns the folder that has the tools.
fn fetch() -> Result<PathBuf> {
    let target = crate::root().canonicalize()?.join("target");
    let tools = target.join("test-tools");
    let packages = fs::read_to_string(crate::root().join(PACKAGES))?;
    // It is written last, so an interrupted or outdated installation starts again.
    let stamp = tools.join("packages.txt");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == packages) {
        return Ok(tools);
    }
    eprintln!("Fetching spirv-val and lavapipe from conda-forge into {}", tools.display());
    if tools.exists() {
        fs::remove_dir_all(&tools)?;
    }
    ensure!(
        installer(&target, &tools, &packages).status()?.success(),
        "can't fetch the test tools"
    );

    // The packages' other programs and libraries must not shadow the system's.
    expose(&tools, "bin/spirv-val", "path/spirv-val")?;
    expose(&tools, "lib/libvulkan.so.1", "loader/libvulkan.so.1")?;
    let driver = r#"{"library_path": "./lib/libvulkan_lvp.so", "api_version": "1.4.0"}"#;
    let manifest = format!(r#"{{"file_format_version": "1.0.0", "ICD": {driver}}}"#);
    fs::write(tools.join("lavapipe.json"), manifest)?;
    fs::write(stamp, packages)?;
    Ok(tools)
}

/// Our own installer takes minutes to build, so micromamba goes first.
fn installer(target: &Path, tools: &Path, packages: &str) -> Command {
    if Command::new("micromamba").arg("--version").output().is_ok() {
        let mut create = Command::new("micromamba");
        create.args(["create", "--yes", "--quiet", "--prefix"]).arg(tools);
        create.args(["--override-channels", "--channel", "conda-forge", "--no-deps"]);
        create.args(packages.lines().filter(|line| !line.starts_with('#')).filter_map(match_spec));
        return create;
    }
    let mut fetch = cargo(&["run", "--locked", "--manifest-path", "xtask/fetch/Cargo.toml"]);
    fetch.arg("--target-dir").arg(target.join("fetch")).args(["--", PACKAGES]).arg(tools);
    fetch
}

/// `NAME=VERSION=BUILD` for the line `PLATFORM/NAME-VERSION-BUILD.conda#SHA256`.
fn match_spec(line: &str) -> Option<String> {
    let (file, _) = line.split_once('/')?.1.split_once(".conda#")?;
    let (rest, build) = file.rsplit_once('-')?;
    let (name, version) = rest.rsplit_once('-')?;
    Some(format!("{name}={version}={build}"))
}

/// The file finds its libraries in `../lib`, so it works in any folder beside that one.
fn expose(tools: &Path, file: &str, copy: &str) -> Result<()> {
    let copy = tools.join(copy);
    fs::create_dir_all(copy.parent().unwrap_or(tools))?;
    fs::copy(tools.join(file), copy).with_context(|| format!("the packages have no {file}"))?;
    Ok(())
}
