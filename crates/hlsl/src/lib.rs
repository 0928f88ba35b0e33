//! The HLSL front end: checks a parsed shader against the language's rules.

mod options;
mod predefined;

pub use options::{
    Binding, BufferLayout, Denormals, MatrixOrder, Options, Profile, RegisterBinding,
    RegisterClass, Settings, ShaderModel, Shift, StageIoOrder, Version,
};
pub use predefined::predefined_macro;
