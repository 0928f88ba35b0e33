//! What the `dispatch` program is asked to run.

use anyhow::{Context, Result, bail};
use ash::vk;
use serde::{Deserialize, Serialize};

/// The answer is the contents of each resource.
#[derive(Serialize, Deserialize)]
pub struct Request {
    /// A compute shader, or the stages of a draw.
    pub shaders: Vec<Shader>,
    /// The run fails if the device's subgroups have another size.
    pub lanes: u32,
    pub groups: [u32; 3],
    /// Vertices, instances, the first vertex and the first instance.
    pub draw: [u32; 4],
    pub resources: Vec<Resource>,
    pub samplers: Vec<(u32, Sampler)>,
    pub push_constants: Vec<u8>,
    pub specialization: Vec<(u32, Vec<u8>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Shader {
    pub module: Vec<u32>,
    pub entry: String,
}

impl Shader {
    /// That of the first entry point.
    pub fn stage(&self) -> Result<vk::ShaderStageFlags> {
        const ENTRY_POINT: u32 = 15;
        let mut rest = &self.module[5..];
        while rest[0] & 0xffff != ENTRY_POINT {
            rest = &rest[rest[0] as usize >> 16..];
        }
        Ok(match rest[1] {
            // From vertex to compute, the bits are in the order of the execution models.
            model @ 0..=5 => vk::ShaderStageFlags::from_raw(1 << model),
            5364 => vk::ShaderStageFlags::TASK_EXT,
            5365 => vk::ShaderStageFlags::MESH_EXT,
            _ => bail!("shaders of this stage can't be run"),
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Resource {
    /// In descriptor set 0. Neighbours with one binding make an array. Inputs and targets take
    /// their locations in order.
    pub binding: u32,
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Kind {
    Storage,
    Uniform,
    Input(Format),
    TextureBuffer(Format),
    ImageBuffer(Format),
    Texture(Image),
    Image(Image),
    Target(Image),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Sampler {
    Nearest,
    Linear,
    /// Nearest, and gives 1 where the reference is less than the texel.
    Less,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Format {
    /// A `VkFormat`.
    pub raw: i32,
    pub texel_bytes: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Image {
    /// A `VkImageViewType`.
    pub shape: i32,
    pub format: Format,
    /// The last is the depth of a 3D image, and the layers of any other.
    pub size: [u32; 3],
    pub levels: u32,
    pub samples: u32,
}

impl Kind {
    /// From a directive's words, less its binding.
    pub(crate) fn parse(name: &str, details: &[&str]) -> Result<Kind> {
        Ok(match (name, details) {
            ("storage", []) => Kind::Storage,
            ("uniform", []) => Kind::Uniform,
            ("input", [format]) => Kind::Input(Format::parse(format)?),
            ("texture", ["buffer", format]) => Kind::TextureBuffer(Format::parse(format)?),
            ("image", ["buffer", format]) => Kind::ImageBuffer(Format::parse(format)?),
            ("texture", _) => Kind::Texture(Image::parse(details)?),
            ("image", _) => Kind::Image(Image::parse(details)?),
            ("target", _) => Kind::Target(Image::parse(&[&["2d"], details].concat())?),
            _ => bail!("`{name}` has the wrong words after it"),
        })
    }
}

impl Format {
    fn parse(name: &str) -> Result<Format> {
        let (format, texel_bytes) = match name {
            "r32f" => (vk::Format::R32_SFLOAT, 4),
            "rg32f" => (vk::Format::R32G32_SFLOAT, 8),
            "rgba32f" => (vk::Format::R32G32B32A32_SFLOAT, 16),
            "r32i" => (vk::Format::R32_SINT, 4),
            "rg32i" => (vk::Format::R32G32_SINT, 8),
            "r32ui" => (vk::Format::R32_UINT, 4),
            "rgba32ui" => (vk::Format::R32G32B32A32_UINT, 16),
            "rgba8" => (vk::Format::R8G8B8A8_UNORM, 4),
            "depth" => (vk::Format::D32_SFLOAT, 4),
            _ => bail!("`{name}` is no format"),
        };
        Ok(Format { raw: format.as_raw(), texel_bytes })
    }
}

impl Image {
    fn parse(words: &[&str]) -> Result<Image> {
        let [shape, format, size, rest @ ..] = words else { bail!("the size is missing") };
        let shapes = ["1d", "2d", "3d", "cube", "1d-array", "2d-array", "cube-array"];
        let shape = shapes.iter().position(|name| name == shape).context("no such shape")? as i32;
        let format = Format::parse(format)?;
        let mut image = Image { shape, format, size: [1; 3], levels: 1, samples: 1 };
        for (length, digits) in image.size.iter_mut().zip(size.splitn(3, 'x')) {
            *length = digits.parse()?;
        }
        match rest {
            [] => {}
            ["levels", count] => image.levels = count.parse()?,
            ["samples", count] => image.samples = count.parse()?,
            _ => bail!("only `levels` or `samples` may follow the size"),
        }
        Ok(image)
    }
}
