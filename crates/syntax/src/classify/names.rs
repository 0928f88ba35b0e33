//! Which HLSL names are types or templates: all that parsing needs to know of declarations.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_source::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    Value,
    Type,
    /// A function or variable template.
    ValueTemplate,
    TypeTemplate,
}

impl Meaning {
    pub(super) fn is_type(self) -> bool {
        matches!(self, Meaning::Type | Meaning::TypeTemplate)
    }

    pub(super) fn is_template(self) -> bool {
        matches!(self, Meaning::ValueTemplate | Meaning::TypeTemplate)
    }
}

#[derive(Default)]
pub(super) struct Names {
    in_scope: FxHashMap<Symbol, Meaning>,
    /// What each binding in scope has hidden.
    hidden: Vec<(Symbol, Option<Meaning>)>,
    /// By the struct, enum or namespace that declares them, and their own name.
    members: FxHashMap<(Symbol, Symbol), Meaning>,
    /// The types and templates of all those scopes, as inheritance and `using` aren't followed.
    reachable: FxHashMap<Symbol, Meaning>,
    method_templates: FxHashSet<Symbol>,
}

impl Names {
    pub(super) fn bind(&mut self, name: Symbol, meaning: Meaning) {
        self.hidden.push((name, self.in_scope.insert(name, meaning)));
    }

    /// Makes a name known outside its scope.
    pub(super) fn export(&mut self, owner: Option<Symbol>, name: Symbol, meaning: Meaning) {
        if let Some(owner) = owner {
            self.members.insert((owner, name), meaning);
        }
        if meaning != Meaning::Value {
            self.reachable.insert(name, meaning);
        }
    }

    pub(super) fn add_method_template(&mut self, name: Symbol) {
        self.method_templates.insert(name);
    }

    pub(super) fn mark(&self) -> usize {
        self.hidden.len()
    }

    /// Ends the bindings made since `mark`.
    pub(super) fn unbind(&mut self, mark: usize) {
        for (name, hidden) in self.hidden.drain(mark.min(self.hidden.len())..).rev() {
            match hidden {
                Some(meaning) => self.in_scope.insert(name, meaning),
                None => self.in_scope.remove(&name),
            };
        }
    }

    pub(super) fn plain(&self, name: Symbol) -> Option<Meaning> {
        self.in_scope.get(&name).copied().or_else(|| self.qualified(None, name))
    }

    pub(super) fn qualified(&self, owner: Option<Symbol>, name: Symbol) -> Option<Meaning> {
        let member = owner.and_then(|owner| self.members.get(&(owner, name)));
        member.or_else(|| self.reachable.get(&name)).copied().or_else(|| built_in(name.as_str()))
    }

    /// The meaning of a name after a dot.
    pub(super) fn field(&self, name: Symbol) -> Option<Meaning> {
        self.method_templates.contains(&name).then_some(Meaning::ValueTemplate)
    }
}

/// Other built-in templates are told by the type that is their first argument.
fn built_in(name: &str) -> Option<Meaning> {
    match name {
        "vector" | "matrix" | "RayQuery" | "SpirvType" | "SpirvOpaqueType" | "Buffer"
        | "RWBuffer" | "StructuredBuffer" | "RWStructuredBuffer" | "ConstantBuffer"
        | "Texture2D" | "RWTexture2D" => Some(Meaning::TypeTemplate),
        "void"
        | "unsigned"
        | "RayDesc"
        | "SamplerState"
        | "SamplerComparisonState"
        | "ByteAddressBuffer"
        | "RWByteAddressBuffer"
        | "RaytracingAccelerationStructure"
        | "BuiltInTriangleIntersectionAttributes" => Some(Meaning::Type),
        _ => is_numeric(name).then_some(Meaning::Type),
    }
}

/// Whether this is a scalar, vector or matrix type such as `float3x4`.
#[rustfmt::skip]
pub(super) fn is_numeric(name: &str) -> bool {
    let scalar = match name.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] => scalar,
        scalar => scalar,
    };
    matches!(scalar,
        b"float" | b"int" | b"uint" | b"bool" | b"half" | b"double" | b"dword"
        | b"min16float" | b"min10float" | b"min16int" | b"min12int" | b"min16uint"
        | b"float16_t" | b"float32_t" | b"float64_t" | b"int16_t" | b"int32_t" | b"int64_t"
        | b"uint16_t" | b"uint32_t" | b"uint64_t" | b"int8_t4_packed" | b"uint8_t4_packed")
}
