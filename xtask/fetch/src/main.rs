//! `fetch LIST DIR` unpacks conda packages into one folder.
//!
//! Each line of the list is `PLATFORM/FILE#SHA256`, for a file of the channel conda-forge.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use rattler_conda_types::ChannelConfig;
use rattler_digest::{Sha256, parse_digest_from_hex};
use rattler_package_streaming::reqwest::tokio::extract;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let [_, list, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: fetch LIST DIR");
    };
    let list = std::fs::read_to_string(list).with_context(|| format!("can't read {list}"))?;
    let timeout = std::time::Duration::from_secs(60);
    let client = reqwest::Client::builder().read_timeout(timeout).build()?;
    let channels = ChannelConfig::default_with_root_dir(folder.into()).channel_alias;
    for line in list.lines().filter(|line| !line.starts_with('#')) {
        let (file, digest) = line.split_once('#').context("a package has no digest")?;
        let url = channels.join(&format!("conda-forge/{file}"))?;
        let digest = parse_digest_from_hex::<Sha256>(digest).context("a digest is malformed")?;
        eprintln!("fetching {url}");
        let found = extract(client.clone().into(), url.clone(), Path::new(folder), None, None)
            .await
            .with_context(|| format!("can't fetch {url}"))?;
        ensure!(found.sha256 == digest, "{url} doesn't have the listed digest");
    }
    Ok(())
}
