//! Runs a compute shader and checks its buffers.
//!
//! Each run is a process of the `dispatch` program, because lavapipe fixes its number of lanes
//! when it is loaded, and so that a driver's crash fails only one case.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::pipe;
use crate::values::{UNWRITTEN, Values};

/// What `dispatch` reads. It answers with the contents of each buffer.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub module: Vec<u32>,
    pub entry: String,
    /// The run fails if the device's subgroups have another size.
    pub lanes: u32,
    pub groups: [u32; 3],
    pub buffers: Vec<Buffer>,
    pub push_constants: Vec<u8>,
    pub specialization: Vec<(u32, Vec<u8>)>,
}

/// In descriptor set 0.
#[derive(Serialize, Deserialize)]
pub struct Buffer {
    pub binding: u32,
    /// Its position in an array of descriptors.
    pub element: u32,
    pub kind: BufferKind,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BufferKind {
    Storage,
    Uniform,
    /// A square of single floats, with a sampler that filters linearly and clamps.
    Texture,
    /// A square of single `uint`s, as a storage image.
    Image,
}

/// The path of the `dispatch` program.
#[derive(Clone, Copy)]
pub struct Dispatch(pub &'static str);

#[derive(Clone, Copy)]
pub struct Device {
    dispatch: Dispatch,
    pub lanes: u32,
}

impl Dispatch {
    /// Holds part of the name of a device to use in place of lavapipe.
    pub const DEVICE_VARIABLE: &str = "WAVEC_TEST_DEVICE";

    /// Lavapipe at each of its sizes, or the device that the user has named.
    pub fn devices(self) -> Result<Vec<Device>> {
        let mut sizes = vec![4, 8, 16];
        if std::env::var_os(Self::DEVICE_VARIABLE).is_some() {
            sizes = vec![serde_json::from_slice(&pipe(Command::new(self.0).arg("--lanes"), &[])?)?];
        }
        Ok(sizes.into_iter().map(|lanes| Device { dispatch: self, lanes }).collect())
    }
}

impl Device {
    /// Returns the contents of each buffer.
    fn run(self, request: &Request) -> Result<Vec<Vec<u8>>> {
        let mut command = Command::new(self.dispatch.0);
        command.env("LP_NATIVE_VECTOR_WIDTH", (32 * self.lanes).to_string());
        // A shader that was cached at one size must not serve another.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        let answer = pipe(&mut command, &serde_json::to_vec(request)?)?;
        let contents: Vec<Vec<u8>> = serde_json::from_slice(&answer)?;
        ensure!(contents.len() == request.buffers.len(), "some buffers didn't come back");
        Ok(contents)
    }
}

/// The directives of an execution test. Lists of values stay text until the lanes are known.
#[derive(Default)]
pub struct Run {
    groups: Option<[u32; 3]>,
    tolerance: f64,
    repeats: Option<usize>,
    buffers: BTreeMap<(u32, u32, BufferKind), String>,
    push_constants: Option<String>,
    specialization: BTreeMap<u32, String>,
    expected: BTreeMap<u32, String>,
}

impl Run {
    pub(crate) fn read(&mut self, head: &[&str], values: &str) -> Result<()> {
        let list = match *head {
            ["storage", place] => self.contents(place, BufferKind::Storage)?,
            ["uniform", place] => self.contents(place, BufferKind::Uniform)?,
            ["texture", place] => self.contents(place, BufferKind::Texture)?,
            ["image", place] => self.contents(place, BufferKind::Image)?,
            ["push"] => self.push_constants.get_or_insert_default(),
            ["constant", id] => self.specialization.entry(id.parse()?).or_default(),
            ["expect", binding] => self.expected.entry(binding.parse()?).or_default(),
            ["groups", x, y, z] => {
                self.groups = Some([x.parse()?, y.parse()?, z.parse()?]);
                return Ok(());
            }
            ["repeats", count] => {
                self.repeats = Some(count.parse()?);
                return Ok(());
            }
            ["tolerance", tolerance] => {
                self.tolerance = tolerance.parse()?;
                return Ok(());
            }
            _ => bail!("`{}` is no directive", head.join(" ")),
        };
        list.extend([" ", values]);
        Ok(())
    }

    /// `place` is a binding, or as in `2.1` an element of an array.
    fn contents(&mut self, place: &str, kind: BufferKind) -> Result<&mut String> {
        let (binding, element) = place.split_once('.').unwrap_or((place, "0"));
        Ok(self.buffers.entry((binding.parse()?, element.parse()?, kind)).or_default())
    }

    pub(crate) fn expects(&self) -> bool {
        !self.expected.is_empty()
    }

    pub fn check(&self, module: &[u32], entry: &str, device: Device) -> Result<()> {
        let repeats = self.repeats.unwrap_or(1);
        let expected = self.expected.iter().map(|(&binding, text)| {
            Ok((binding, Values::parse(&text.repeat(repeats), device.lanes)?))
        });
        let expected: BTreeMap<u32, Values> = expected.collect::<Result<_>>()?;
        let mut request = self.request(module, entry, device.lanes)?;
        for (&binding, values) in &expected {
            if !request.buffers.iter().any(|buffer| buffer.binding == binding) {
                let bytes = vec![UNWRITTEN; values.size()];
                request.buffers.push(Buffer {
                    binding,
                    element: 0,
                    kind: BufferKind::Storage,
                    bytes,
                });
            }
        }
        for (Buffer { binding, .. }, found) in request.buffers.iter().zip(device.run(&request)?) {
            if let Some(values) = expected.get(binding) {
                let checked = values.check(&found, self.tolerance);
                checked.with_context(|| format!("in the buffer at binding {binding}"))?;
            }
        }
        Ok(())
    }

    fn request(&self, module: &[u32], entry: &str, lanes: u32) -> Result<Request> {
        let bytes = |text: &String| Values::parse(text, lanes).map(|values| values.bytes());
        let buffers = self.buffers.iter().map(|(&(binding, element, kind), text)| {
            Ok(Buffer { binding, element, kind, bytes: bytes(text)? })
        });
        let specialization = self.specialization.iter().map(|(&id, text)| Ok((id, bytes(text)?)));
        Ok(Request {
            module: module.to_vec(),
            entry: entry.to_owned(),
            lanes,
            groups: self.groups.unwrap_or([1; 3]),
            buffers: buffers.collect::<Result<_>>()?,
            push_constants: self.push_constants.as_ref().map_or(Ok(Vec::new()), bytes)?,
            specialization: specialization.collect::<Result<_>>()?,
        })
    }
}
