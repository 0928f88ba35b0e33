//! The names that command lines and file names give to languages, stages and targets.
//!
//! ```
//! use wavec::{Stage, names};
//!
//! assert_eq!(names::stage("ps"), Some(Stage::Fragment));
//! assert_eq!(names::stage_of_file("blur_cs.hlsl".as_ref()), Some(Stage::Compute));
//! ```

use std::path::Path;

use crate::hlsl::{RegisterClass, Version};
use crate::{Code, Language, Stage, Target, VulkanVersion};

/// The extension comes first.
const STAGES: [(Stage, &[&str]); 14] = [
    (Stage::Vertex, &["vert", "vs", "vertex"]),
    (Stage::TessControl, &["tesc", "hs", "tesscontrol", "hull"]),
    (Stage::TessEvaluation, &["tese", "ds", "tesseval", "domain"]),
    (Stage::Geometry, &["geom", "gs", "geometry"]),
    (Stage::Fragment, &["frag", "ps", "fs", "fragment", "pixel"]),
    (Stage::Compute, &["comp", "cs", "compute"]),
    (Stage::Task, &["task", "as", "amplification"]),
    (Stage::Mesh, &["mesh", "ms"]),
    (Stage::RayGeneration, &["rgen", "raygen", "raygeneration"]),
    (Stage::Intersection, &["rint", "intersect", "intersection"]),
    (Stage::AnyHit, &["rahit", "anyhit"]),
    (Stage::ClosestHit, &["rchit", "closest", "closesthit"]),
    (Stage::Miss, &["rmiss", "miss"]),
    (Stage::Callable, &["rcall", "callable"]),
];

/// From `frag`, `ps`, `fragment`, `pixel` and their like.
pub fn stage(name: &str) -> Option<Stage> {
    STAGES.iter().find(|(_, names)| names.contains(&name)).map(|&(stage, _)| stage)
}

/// The stage's file extension, such as `frag`.
pub fn extension(stage: Stage) -> &'static str {
    STAGES.iter().find(|(it, _)| *it == stage).map_or("", |(_, names)| names[0])
}

/// From `glsl` or `hlsl`.
pub fn language(name: &str) -> Option<Language> {
    match name {
        "glsl" => Some(Language::Glsl),
        "hlsl" => Some(Language::Hlsl),
        _ => None,
    }
}

/// From `a.glsl`, `a.hlsl`, `a.hlsli` or `a.fx`. An extension such as `.comp` doesn't tell.
pub fn language_of_file(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "hlsli" | "fx" => Some(Language::Hlsl),
        extension => language(extension),
    }
}

/// From `a.comp`, `a.comp.glsl`, `a.cs.hlsl`, `a_cs.hlsl` or `BlurCS.hlsl`.
pub fn stage_of_file(path: &Path) -> Option<Stage> {
    let by_extension = |path: &Path| stage(&path.extension()?.to_str()?.to_ascii_lowercase());
    if language_of_file(path).is_none() {
        return by_extension(path);
    }
    let stem = path.file_stem()?.to_str()?;
    by_extension(stem.as_ref()).or_else(|| {
        let (before, suffix) = stem.split_at_checked(stem.len().checked_sub(2)?)?;
        let is_upper_case = suffix.bytes().all(|byte| byte.is_ascii_uppercase());
        let starts_word = before.ends_with(['_', '-'])
            || is_upper_case && before.ends_with(|c: char| !c.is_ascii_uppercase());
        let word = match stem.rsplit_once(['_', '-']) {
            _ if starts_word => suffix,
            // Not these, which name a thing as often as a stage.
            Some((_, "mesh" | "task")) | None => return None,
            Some((_, word)) => Some(word).filter(|word| word.len() <= 5 && *word != "hull")?,
        };
        stage(&word.to_ascii_lowercase())
    })
}

/// From `vulkan1.0` to `vulkan1.4`.
pub fn target(name: &str) -> Option<Target> {
    use VulkanVersion::*;
    let minor: usize = name.strip_prefix("vulkan1.")?.parse().ok()?;
    [V1_0, V1_1, V1_2, V1_3, V1_4].get(minor).map(|&version| version.into())
}

/// From `2016`, `2017`, `2018`, `2021` or `202x`.
pub fn hlsl_version(name: &str) -> Option<Version> {
    match name {
        "2016" => Some(Version::V2016),
        "2017" => Some(Version::V2017),
        "2018" => Some(Version::V2018),
        "2021" => Some(Version::V2021),
        "202x" => Some(Version::V202x),
        _ => None,
    }
}

/// From `b`, `s`, `t` or `u`.
pub fn register_class(name: &str) -> Option<RegisterClass> {
    match name {
        "b" | "B" => Some(RegisterClass::B),
        "s" | "S" => Some(RegisterClass::S),
        "t" | "T" => Some(RegisterClass::T),
        "u" | "U" => Some(RegisterClass::U),
        _ => None,
    }
}

/// From a diagnostic's code, such as `truncation`.
pub fn code(name: &str) -> Option<Code> {
    Code::ALL.iter().copied().find(|code| code.name() == name)
}

/// An entry of [`hlsl::Settings::extensions`](crate::hlsl::Settings::extensions).
pub fn spirv_extension(name: &str) -> Option<String> {
    (name == "KHR" || name.starts_with("SPV_")).then(|| name.to_owned())
}
