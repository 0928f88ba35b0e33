//! Runs a dispatch or a draw and checks its buffers and images.
//!
//! Each run is a process of the `dispatch` program, because lavapipe fixes its number of lanes
//! when it is loaded, and so that a driver's crash fails only one case.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::values::{UNWRITTEN, Values};
use crate::{Kind, Request, Resource, Sampler, Shader, pipe};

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
    /// Returns the contents of each resource.
    fn run(self, request: &Request) -> Result<Vec<Vec<u8>>> {
        let mut command = Command::new(self.dispatch.0);
        command.env("LP_NATIVE_VECTOR_WIDTH", (32 * self.lanes).to_string());
        // A shader that was cached at one size must not serve another.
        command.env("MESA_SHADER_CACHE_DISABLE", "true");
        let answer = pipe(&mut command, &serde_json::to_vec(request)?)?;
        let contents: Vec<Vec<u8>> = serde_json::from_slice(&answer)?;
        ensure!(contents.len() == request.resources.len(), "some resources didn't come back");
        Ok(contents)
    }
}

/// The directives of an execution test. Lists of values stay text until the lanes are known.
#[derive(Default)]
pub struct Run {
    groups: Option<[u32; 3]>,
    tolerance: f64,
    repeats: Option<usize>,
    draw: Option<[u32; 4]>,
    resources: BTreeMap<(u32, u32), (Kind, String)>,
    samplers: Vec<(u32, Sampler)>,
    push_constants: Option<String>,
    specialization: BTreeMap<u32, String>,
    expected: BTreeMap<u32, String>,
}

impl Run {
    pub(crate) fn read(&mut self, head: &[&str], values: &str) -> Result<()> {
        let list = match *head {
            [
                name @ ("storage" | "uniform" | "texture" | "image" | "input" | "target"),
                place,
                ref details @ ..,
            ] => {
                let (binding, element) = place.split_once('.').unwrap_or((place, "0"));
                let empty = (Kind::parse(name, details)?, String::new());
                &mut self.resources.entry((binding.parse()?, element.parse()?)).or_insert(empty).1
            }
            ["sampler", binding, name] => {
                let sampler = match name {
                    "nearest" => Sampler::Nearest,
                    "linear" => Sampler::Linear,
                    "less" => Sampler::Less,
                    _ => bail!("`{name}` is no sampler"),
                };
                self.samplers.push((binding.parse()?, sampler));
                return Ok(());
            }
            ["draw", vertices, instances, "from", vertex, instance] => {
                self.draw = Some([
                    vertices.parse()?,
                    instances.parse()?,
                    vertex.parse()?,
                    instance.parse()?,
                ]);
                return Ok(());
            }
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

    pub(crate) fn expects(&self) -> bool {
        !self.expected.is_empty()
    }

    /// Such a case tests nothing that depends on the lanes.
    pub fn has_texels(&self) -> bool {
        self.resources.values().any(|(kind, _)| !matches!(kind, Kind::Storage | Kind::Uniform))
    }

    pub fn check(&self, shaders: Vec<Shader>, device: Device) -> Result<()> {
        let repeats = self.repeats.unwrap_or(1);
        let expected = self.expected.iter().map(|(&binding, text)| {
            Ok((binding, Values::parse(&text.repeat(repeats), device.lanes)?))
        });
        let expected: BTreeMap<u32, Values> = expected.collect::<Result<_>>()?;
        let mut request = self.request(shaders, device.lanes)?;
        for (&binding, values) in &expected {
            if !request.resources.iter().any(|resource| resource.binding == binding) {
                let bytes = vec![UNWRITTEN; values.size()];
                request.resources.push(Resource { binding, kind: Kind::Storage, bytes });
            }
        }
        for (Resource { binding, .. }, found) in request.resources.iter().zip(device.run(&request)?)
        {
            if let Some(values) = expected.get(binding) {
                let checked = values.check(&found, self.tolerance);
                checked.with_context(|| format!("at binding {binding}"))?;
            }
        }
        Ok(())
    }

    fn request(&self, shaders: Vec<Shader>, lanes: u32) -> Result<Request> {
        let bytes = |text: &String| Values::parse(text, lanes).map(|values| values.bytes());
        let resources = self.resources.iter().map(|(&(binding, _), &(kind, ref text))| {
            Ok(Resource { binding, kind, bytes: bytes(text)? })
        });
        let specialization = self.specialization.iter().map(|(&id, text)| Ok((id, bytes(text)?)));
        Ok(Request {
            shaders,
            lanes,
            groups: self.groups.unwrap_or([1; 3]),
            draw: self.draw.unwrap_or([3, 1, 0, 0]),
            resources: resources.collect::<Result<_>>()?,
            samplers: self.samplers.clone(),
            push_constants: self.push_constants.as_ref().map_or(Ok(Vec::new()), bytes)?,
            specialization: specialization.collect::<Result<_>>()?,
        })
    }
}
