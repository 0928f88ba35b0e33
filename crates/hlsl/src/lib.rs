//! The HLSL front end: checks a parsed shader against the language's rules.

mod call;
mod checker;
mod convert;
mod declaration;
mod deduce;
mod entry;
mod enumeration;
mod expr;
mod function;
mod initializer;
mod inline_spirv;
mod intrinsics;
mod literal;
mod lookup;
mod modifiers;
mod operator;
mod options;
mod overloads;
mod predefined;
mod record;
mod reference;
mod resources;
mod rows;
mod template;
mod types;
mod variable;
mod wave;

pub use checker::check;
pub use intrinsics::intrinsic_functions;
pub use options::{
    Binding, BufferLayout, Denormals, MatrixOrder, Options, Profile, RegisterBinding,
    RegisterClass, Settings, ShaderModel, Shift, StageIoOrder, Version,
};
pub use predefined::predefined_macro;
