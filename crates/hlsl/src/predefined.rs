//! The macros that DXC 1.8 defines, looked up when a shader mentions one.

use wavec_source::Stage;

use crate::{Options, Profile, Version};

/// The body of a predefined macro. Those that depend on the place of use, such as `__LINE__`, are
/// the preprocessor's own.
pub fn predefined_macro(name: &str, options: &Options) -> Option<&'static str> {
    let settings = &options.settings;
    Some(match name.strip_prefix("__")? {
        "hlsl_dx_compiler" | "spirv__" => "1",
        "HLSL_VERSION" => match settings.version {
            Version::V2016 => "2016",
            Version::V2017 => "2017",
            Version::V2018 => "2018",
            Version::V2021 => "2021",
            Version::V202x => "2029",
        },
        "HLSL_ENABLE_16_BIT" if settings.enable_16bit_types => "1",

        "SHADER_TARGET_MAJOR" => decimal(settings.shader_model.major)?,
        "SHADER_TARGET_MINOR" => decimal(settings.shader_model.minor)?,
        "SHADER_TARGET_STAGE" => stage_number(options.profile),
        "SHADER_STAGE_PIXEL" => stage_number(Profile::Stage(Stage::Fragment)),
        "SHADER_STAGE_VERTEX" => stage_number(Profile::Stage(Stage::Vertex)),
        "SHADER_STAGE_GEOMETRY" => stage_number(Profile::Stage(Stage::Geometry)),
        "SHADER_STAGE_HULL" => stage_number(Profile::Stage(Stage::TessControl)),
        "SHADER_STAGE_DOMAIN" => stage_number(Profile::Stage(Stage::TessEvaluation)),
        "SHADER_STAGE_COMPUTE" => stage_number(Profile::Stage(Stage::Compute)),
        "SHADER_STAGE_MESH" => stage_number(Profile::Stage(Stage::Mesh)),
        "SHADER_STAGE_AMPLIFICATION" => stage_number(Profile::Stage(Stage::Task)),
        "SHADER_STAGE_LIBRARY" => stage_number(Profile::Library),

        "DXC_VERSION_MAJOR" => "1",
        "DXC_VERSION_MINOR" => "8",
        "DXC_VERSION_RELEASE" => "0",
        "DXC_VERSION_COMMITS" => "4597",

        // Headers shared with C++ test these, so they must take the branch that they take in DXC.
        "clang__" | "llvm__" | "LITTLE_ENDIAN__" | "GNUC_PATCHLEVEL__" => "1",
        "clang_major__" => "3",
        "clang_minor__" => "7",
        "clang_patchlevel__" => "0",
        "GNUC__" => "4",
        "GNUC_MINOR__" | "FLT_RADIX__" => "2",
        "GXX_ABI_VERSION" => "1002",
        "BYTE_ORDER__" | "ORDER_LITTLE_ENDIAN__" => "1234",
        "ORDER_BIG_ENDIAN__" => "4321",
        "ORDER_PDP_ENDIAN__" => "3412",
        _ => return None,
    })
}

fn decimal(number: u8) -> Option<&'static str> {
    const NUMBERS: [&str; 16] =
        ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];
    NUMBERS.get(usize::from(number)).copied()
}

fn stage_number(profile: Profile) -> &'static str {
    match profile {
        Profile::Stage(Stage::Fragment) => "0",
        Profile::Stage(Stage::Vertex) => "1",
        Profile::Stage(Stage::Geometry) => "2",
        Profile::Stage(Stage::TessControl) => "3",
        Profile::Stage(Stage::TessEvaluation) => "4",
        Profile::Stage(Stage::Compute) => "5",
        Profile::Stage(Stage::Mesh) => "13",
        Profile::Stage(Stage::Task) => "14",
        // DXC compiles ray tracing shaders only as libraries.
        Profile::Stage(_) | Profile::Library => "6",
    }
}
