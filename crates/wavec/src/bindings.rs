//! Looks at a module's resources as a descriptor set layout would.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::spirv::{self, Dim, StorageClass};
use wavec_ir::{Decoration, EntryPoint, Global, GlobalId, Module, Type};
use wavec_sema::tree::{Storage, Tree, Variable, VariableId};
use wavec_source::{Code, Diagnostics};

use crate::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    UniformBuffer,
    /// Only HLSL has it apart, where it has a register class of its own.
    ReadOnlyBuffer,
    StorageBuffer,
    Sampler,
    Texture,
    CombinedSampler,
    StorageImage,
    TexelBuffer,
    StorageTexelBuffer,
    InputAttachment,
    AccelerationStructure,
}

impl Kind {
    fn of(global: &Global, module: &Module, language: Language) -> Option<Kind> {
        let (class, mut ty) = module.types.pointee(global.ty)?;
        while let Type::Array { element, .. } = module.types[ty] {
            ty = element;
        }
        let is_read_only = |list| Decoration::find(list, spirv::Decoration::NonWritable).is_some();
        Some(match module.types[ty] {
            Type::Struct(_) if class == StorageClass::Uniform => Kind::UniformBuffer,
            Type::Struct(id) => {
                let read_only = is_read_only(&global.decorations)
                    || module.types[id].members.iter().all(|it| is_read_only(&it.decorations));
                match language {
                    Language::Hlsl if read_only => Kind::ReadOnlyBuffer,
                    _ => Kind::StorageBuffer,
                }
            }
            Type::Sampler => Kind::Sampler,
            Type::SampledImage(image) => match module.types[image] {
                Type::Image(image) if image.dim == Dim::DimBuffer => Kind::TexelBuffer,
                _ => Kind::CombinedSampler,
            },
            Type::Image(image) => match (image.dim, image.storage) {
                (Dim::DimSubpassData, _) => Kind::InputAttachment,
                (Dim::DimBuffer, false) => Kind::TexelBuffer,
                (Dim::DimBuffer, true) => Kind::StorageTexelBuffer,
                (_, false) => Kind::Texture,
                (_, true) => Kind::StorageImage,
            },
            Type::AccelerationStructure => Kind::AccelerationStructure,
            _ => return None,
        })
    }

    /// Kinds that one descriptor can serve are the same here.
    fn descriptor(self) -> Kind {
        match self {
            Kind::Sampler | Kind::Texture => Kind::CombinedSampler,
            _ => self,
        }
    }

    /// Its name with an article, and its register class.
    fn describe(self) -> (&'static str, char) {
        match self {
            Kind::UniformBuffer => ("a uniform buffer", 'b'),
            Kind::ReadOnlyBuffer => ("a read-only buffer", 't'),
            Kind::StorageBuffer => ("a storage buffer", 'u'),
            Kind::Sampler => ("a sampler", 's'),
            Kind::Texture => ("a texture", 't'),
            Kind::CombinedSampler => ("a texture with a sampler", 't'),
            Kind::StorageImage => ("a storage image", 'u'),
            Kind::TexelBuffer => ("a texel buffer", 't'),
            Kind::StorageTexelBuffer => ("a storage texel buffer", 'u'),
            Kind::InputAttachment => ("an input attachment", 't'),
            Kind::AccelerationStructure => ("an acceleration structure", 't'),
        }
    }
}

/// The set and the binding.
fn slot(global: &Global) -> Option<(u32, u32)> {
    let find = |kind| Decoration::find(&global.decorations, kind);
    Some((find(spirv::Decoration::DescriptorSet).unwrap_or(0), find(spirv::Decoration::Binding)?))
}

/// Makes emission declare every resource.
pub(crate) fn keep_all(tree: &mut Tree) {
    let is_bound = |variable: &Variable| match &variable.storage {
        Storage::Global(it) => {
            Decoration::find(&it.decorations, spirv::Decoration::Binding).is_some()
        }
        _ => false,
    };
    for entry in &mut tree.entry_points {
        let kept: FxHashSet<VariableId> = entry.kept.iter().copied().collect();
        let resources = tree.variables.iter().filter(|(id, it)| is_bound(it) && !kept.contains(id));
        entry.kept.extend(resources.map(|(id, _)| id));
    }
}

/// Reports the resources that an entry point uses and that no one descriptor could serve.
pub(crate) fn refuse_conflicts(module: &Module, language: Language, diagnostics: &mut Diagnostics) {
    let mut reported = FxHashSet::default();
    for entry in &module.entry_points {
        // Globals are numbered by first use, which differs between the entry points of a file.
        let mut used = Vec::from_iter(used_globals(module, entry));
        used.sort_unstable_by_key(|&id| (module.globals[id].loc, id));
        let mut occupants: FxHashMap<(u32, u32), (&Global, Kind)> = FxHashMap::default();
        for id in used {
            let global = &module.globals[id];
            let Some(slot) = slot(global) else { continue };
            let Some(kind) = Kind::of(global, module, language) else { continue };
            let first = *occupants.entry(slot).or_insert((global, kind));
            // One declaration that has several types is a heap of mutable descriptors.
            let is_heap = first.0.loc == global.loc && first.0.name == global.name;
            if first.1.descriptor() != kind.descriptor() && !is_heap && reported.insert(id) {
                report(module, slot, [first, (global, kind)], language, diagnostics);
            }
        }
    }
}

fn used_globals(module: &Module, entry: &EntryPoint) -> FxHashSet<GlobalId> {
    let mut used = FxHashSet::default();
    let (mut pending, mut seen) = (vec![entry.function], FxHashSet::default());
    while let Some(id) = pending.pop() {
        let function = &module.functions[id];
        for value in function.insts.values().flat_map(|inst| function.args(inst)) {
            used.extend(value.as_global());
            pending.extend(value.as_function().filter(|&callee| seen.insert(callee)));
        }
    }
    used
}

#[cold]
fn report(
    module: &Module,
    (set, binding): (u32, u32),
    resources: [(&Global, Kind); 2],
    language: Language,
    diagnostics: &mut Diagnostics,
) {
    let [(first, first_class), (second, class)] = resources.map(|(global, kind)| {
        let (noun, class) = kind.describe();
        ((global, noun), class)
    });
    let [first_name, second_name] = [first, second].map(|(global, noun)| {
        let name = global.name.map(|name| name.as_str()).filter(|name| !name.is_empty());
        name.map_or_else(|| noun.to_owned(), |name| format!("`{name}`"))
    });
    let fix = if language == Language::Hlsl && first_class != class {
        let highest = module.globals.values().filter_map(slot).map(|(_, binding)| binding).max();
        let free = (u64::from(highest.unwrap_or(0)) + 1).next_multiple_of(16);
        format!("Vulkan has no register classes; pass a shift such as `--shift {class}={free}`")
    } else {
        "give one of them another binding".to_owned()
    };
    let message =
        format!("{first_name} and {second_name} are both at set {set}, binding {binding}");
    (diagnostics.error(Code::InvalidBinding, second.0.loc.into(), message))
        .label(second.0.loc.into(), second.1)
        .label(first.0.loc.into(), first.1)
        .help(format!("{fix}, or pass `--allow-aliased-bindings` if this is meant"));
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::*;

    const TEXTURE: &str = "UniformConstant image(f32, Dim2D)";
    const IMAGE: &str = "UniformConstant image(f32, Dim2D, storage)";
    const READ_ONLY: &str = "StorageBuffer #Data !NonWritable";

    /// `a` is used directly, and `b` through a call. `spare` is never used.
    fn module(a: &str, b: &str) -> Module {
        let text = format!(
            "struct #Data storage {{\n x: u32 offset 0\n }}
            global @a: {a} !DescriptorSet(1) !Binding(3)
            global @b: {b} !DescriptorSet(1) !Binding(3)
            global @spare: {IMAGE} !DescriptorSet(1) !Binding(3)
            entry Fragment \"main\" @main
            fn @helper() {{\n Load @b\n }}
            fn @main() {{\n Load @a\n Call @helper\n }}"
        );
        text.parse().unwrap()
    }

    #[test]
    fn conflicts_are_between_used_resources_of_different_descriptors() {
        let cases = [
            (Language::Hlsl, TEXTURE, "UniformConstant sampler"),
            (Language::Glsl, READ_ONLY, "StorageBuffer #Data"),
            (Language::Hlsl, READ_ONLY, "StorageBuffer #Data"),
            (Language::Hlsl, TEXTURE, READ_ONLY),
            (Language::Hlsl, TEXTURE, "Uniform #Data"),
            (Language::Glsl, TEXTURE, IMAGE),
        ];
        let lines = cases.map(|(language, a, b)| {
            let mut diagnostics = Diagnostics::default();
            refuse_conflicts(&module(a, b), language, &mut diagnostics);
            let helps = diagnostics.into_vec().into_iter().filter_map(|it| it.help);
            format!("{:?}\n", helps.collect::<Vec<_>>())
        });
        expect![[r#"
            []
            []
            ["Vulkan has no register classes; pass a shift such as `--shift u=16`, or pass `--allow-aliased-bindings` if this is meant"]
            ["give one of them another binding, or pass `--allow-aliased-bindings` if this is meant"]
            ["Vulkan has no register classes; pass a shift such as `--shift b=16`, or pass `--allow-aliased-bindings` if this is meant"]
            ["give one of them another binding, or pass `--allow-aliased-bindings` if this is meant"]
        "#]].assert_eq(&lines.concat());
    }
}
