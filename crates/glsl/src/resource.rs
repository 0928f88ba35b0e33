//! Resources and their bindings.

use rustc_hash::{FxHashMap, FxHashSet};
use wavec_ir::Decoration;
use wavec_ir::spirv::{self, ImageFormat, StorageClass};
use wavec_sema::tree::{FunctionId, Variable, VariableId};
use wavec_sema::{Component, Ty};
use wavec_source::{Code, Span, Stage};

use crate::block::Header;
use crate::extension::Extension::*;
use crate::gate::Gate;
use crate::layout::{Id, Item, Layout, SIZED_FORMATS};
use crate::opaque::{ImageClass, OpaqueType};
use crate::qualifier::Words;
use crate::{Checker, ResourceKind};

#[derive(Default)]
pub(crate) struct Resources {
    /// Those that wait for an automatic binding, each with its set and its kind's base.
    unbound: Vec<(VariableId, u32, u32)>,
    taken: FxHashSet<(u32, u32)>,
}

impl Checker<'_> {
    /// Checks and binds a `uniform` variable outside any block.
    pub(crate) fn resource_variable(&mut self, id: VariableId, words: Words, layout: &Layout) {
        let Variable { ty, span, .. } = self.sema.tree.variables[id];
        let Some(opaque) = self.opaque(self.sema.tree.types.innermost(ty)) else {
            if !ty.is_error() {
                let message = match self.contains_handle(ty) {
                    true => "in Vulkan, a resource can't be inside a struct",
                    false => "in Vulkan, a uniform that isn't a resource must be in a block",
                };
                self.report(Code::InvalidType, span, message);
            }
            return;
        };
        let class = if let OpaqueType::Image(image) = opaque { Some(image.class) } else { None };
        let format = self.image_format_of(layout, ty, span);
        let mut descriptor = None;
        if class == Some(ImageClass::Storage) {
            self.check_storage_image(format, words, span);
            self.image_formats.insert(id, format);
            if !self.options.settings.no_storage_format {
                descriptor = Some(self.descriptor_type(opaque, format));
            }
        }
        let mut decorations = words.decorations();
        match (layout.item(Id::InputAttachment), class == Some(ImageClass::Subpass)) {
            (Some(index), true) => {
                decorations
                    .push(Decoration::number(spirv::Decoration::InputAttachmentIndex, index.value));
            }
            (Some(index), false) => {
                let message = "only a subpass input has an `input_attachment_index`";
                self.report(Code::InvalidQualifier, index.span, message);
            }
            (None, true) if self.stage() != Stage::Fragment => {
                self.report(Code::WrongStage, span, "only fragment shaders have subpass inputs");
            }
            (None, true) if !self.has(GL_EXT_optional_input_attachment_index) => {
                let message = "a subpass input needs an `input_attachment_index`";
                self.report(Code::InvalidBinding, span, message);
            }
            (None, _) => {}
        }
        if let Some(global) = self.global_mut(id) {
            global.class = StorageClass::UniformConstant;
            global.decorations.extend(decorations);
            global.descriptor = descriptor;
        }
        let kind = match (opaque, class) {
            (_, Some(ImageClass::Combined)) => ResourceKind::CombinedSampler,
            (_, Some(ImageClass::Storage)) => ResourceKind::Image,
            (_, Some(ImageClass::Texture | ImageClass::Subpass)) => ResourceKind::Texture,
            (OpaqueType::AccelerationStructure, _) => ResourceKind::AccelerationStructure,
            _ => ResourceKind::Sampler,
        };
        self.bind(id, kind, layout);
    }

    /// The format in a layout, after checking that it fits the image.
    pub(crate) fn image_format_of(&mut self, layout: &Layout, ty: Ty, span: Span) -> ImageFormat {
        let Some(item) = layout.item(Id::Format).or(layout.item(Id::FormatSize)) else {
            return ImageFormat::Unknown;
        };
        let image = self.image_type(self.sema.tree.types.innermost(ty));
        let texel = image.filter(|it| it.class == ImageClass::Storage).map(|it| it.texel);
        texel.and_then(|texel| format_for(item, texel)).unwrap_or_else(|| {
            let message =
                format!("`{}` isn't a format of `{}`", item.name, self.sema.type_name(ty));
            self.report(Code::InvalidQualifier, span, message);
            // One that no later rule objects to.
            ImageFormat::R32f
        })
    }

    fn check_storage_image(&mut self, format: ImageFormat, words: Words, span: Span) {
        match format {
            ImageFormat::Unknown if !words.contains(Words::WRITE_ONLY) => {
                let gate = const { Gate::extension(&[GL_EXT_shader_image_load_formatted]) };
                self.require_feature(
                    gate,
                    "an image that has no format and isn't `writeonly`",
                    span,
                );
            }
            ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui => {}
            _ if self.is_es() && !words.intersects(Words::READ_ONLY | Words::WRITE_ONLY) => {
                let message =
                    "in GLSL ES, an image of this format must be `readonly` or `writeonly`";
                self.report(Code::InvalidQualifier, span, message);
            }
            _ => {}
        }
    }

    pub(crate) fn bound_block(&mut self, id: VariableId, class: StorageClass, layout: &Layout) {
        let kind = match class {
            StorageClass::Uniform => ResourceKind::UniformBuffer,
            _ => ResourceKind::StorageBuffer,
        };
        self.bind(id, kind, layout);
    }

    /// Checks a block of push constants or a shader record.
    pub(crate) fn unbound_block(&mut self, id: VariableId, header: &Header) {
        let is_pushed = header.words.contains(Words::UNIFORM);
        let what = if is_pushed { "`push_constant` block" } else { "`shaderRecordEXT` block" };
        if let Some(item) = [Id::Binding, Id::Set, Id::DescriptorHeap]
            .into_iter()
            .find_map(|id| header.layout.item(id))
        {
            self.report(
                Code::InvalidBinding,
                item.span,
                format!("a {what} has no `{}`", item.name),
            );
        }
        if self.sema.tree.types.array(self.sema.tree.variables[id].ty).is_some() {
            self.report(Code::InvalidType, header.span, format!("a {what} can't be an array"));
        }
        self.claim_only(header.words.storage(), header.span, what);
    }

    /// Makes an array of resources a view of the heap that holds their kind.
    fn view_heap(&mut self, id: VariableId, kind: ResourceKind, layout: &Layout) {
        let Variable { ty, span, .. } = self.sema.tree.variables[id];
        let types = &self.sema.tree.types;
        let is_flat = types.array(ty).is_some_and(|(element, _)| types.array(element).is_none());
        let message = match kind {
            _ if layout.item(Id::Binding).or(layout.item(Id::Set)).is_some() => {
                "a view of a descriptor heap has no `binding` or `set`"
            }
            _ if !is_flat => "a view of a descriptor heap must be an array of one dimension",
            ResourceKind::CombinedSampler => "a descriptor heap holds no combined samplers",
            ResourceKind::Sampler => {
                return self.decorate(id, Decoration::builtin(spirv::BuiltIn::SamplerHeapEXT));
            }
            _ => return self.decorate(id, Decoration::builtin(spirv::BuiltIn::ResourceHeapEXT)),
        };
        self.report(Code::InvalidBinding, span, message);
    }

    fn bind(&mut self, id: VariableId, kind: ResourceKind, layout: &Layout) {
        if layout.get(Id::DescriptorHeap).is_some() {
            return self.view_heap(id, kind, layout);
        }
        let settings = &self.options.settings;
        let set = layout.get(Id::Set).unwrap_or(settings.default_set);
        let base = settings.binding_base(kind, set);
        let Variable { ty, span, .. } = self.sema.tree.variables[id];
        if self.has_array_element(ty) {
            self.report(
                Code::InvalidType,
                span,
                "in Vulkan, an array of resources has one dimension",
            );
        }
        self.decorate(id, Decoration::number(spirv::Decoration::DescriptorSet, set));
        match layout.get(Id::Binding).map(|binding| binding.saturating_add(base)) {
            Some(binding) => {
                self.decorate(id, Decoration::number(spirv::Decoration::Binding, binding));
                if settings.auto_bindings {
                    self.resources.taken.insert((set, binding));
                }
            }
            None if settings.auto_bindings => self.resources.unbound.push((id, set, base)),
            None => {
                let error =
                    self.sema.report(Code::InvalidBinding, span, "this resource has no binding");
                error.help("add `layout(binding = N)`, or ask for automatic bindings");
            }
        }
    }

    /// As in glslang, resources that `main` never reaches take no binding from the others.
    pub(crate) fn bind_automatically(&mut self, main: FunctionId) {
        if self.resources.unbound.is_empty() {
            return;
        }
        let is_dead = self.dead_branches();
        let used = self.used_variables(main, &is_dead);
        let mut next_free = FxHashMap::default();
        for (id, set, base) in std::mem::take(&mut self.resources.unbound) {
            let mut binding = 0;
            if used.contains(&id) {
                let next = next_free.entry((set, base)).or_insert(base);
                while !self.resources.taken.insert((set, *next)) {
                    *next = next.wrapping_add(1);
                }
                binding = *next;
            }
            self.decorate(id, Decoration::number(spirv::Decoration::Binding, binding));
        }
    }
}

/// What a qualifier means on an image with such texels, if it fits them.
fn format_for(item: Item, texel: Component) -> Option<ImageFormat> {
    if item.id == Id::FormatSize {
        let column = [Component::F32, Component::I32, Component::U32];
        return SIZED_FORMATS[item.value as usize][column.iter().position(|&it| it == texel)?];
    }
    let wanted = match item.name.as_str().to_ascii_lowercase() {
        name if name == "r64ui" => Component::U64,
        name if name == "r64i" => Component::I64,
        name if name.ends_with("ui") => Component::U32,
        name if name.ends_with('i') => Component::I32,
        _ => Component::F32,
    };
    ImageFormat::from_u32(item.value).filter(|_| texel == wanted)
}
