//! Prints types, constants and declarations. Each is named, and listed, when it is first mentioned.

use std::collections::VecDeque;
use std::fmt;

use rustc_hash::FxHashMap;
use wavec_source::{Symbol, Target, with_stack};

use super::{is_identifier, op_name, quoted, scalar_name, version_name};
use crate::*;

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Printer::new(self).module())
    }
}

impl Module {
    /// A type as the text form spells it.
    pub fn type_name(&self, ty: TypeId) -> String {
        Printer::new(self).ty(ty)
    }

    /// A constant as the text form spells it.
    pub fn constant_name(&self, id: ConstId) -> String {
        Printer::new(self).constant(id)
    }
}

/// Hands out distinct names.
#[derive(Default)]
pub(super) struct Names(FxHashMap<Option<Symbol>, u32>);

impl Names {
    pub(super) fn fresh(&mut self, sigil: char, name: Option<Symbol>) -> String {
        let uses = self.0.entry(name).or_default();
        let earlier = std::mem::replace(uses, *uses + 1);
        match name {
            None => format!("{sigil}{earlier}"),
            Some(name) if earlier == 0 => format!("{sigil}{}", spelling(name)),
            Some(name) => format!("{sigil}{}.{earlier}", spelling(name)),
        }
    }
}

fn spelling(name: Symbol) -> String {
    if is_identifier(name.as_str()) { name.to_string() } else { quoted(name.as_str()) }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Constant(ConstId),
    Struct(StructId),
    Global(GlobalId),
    Function(FunctionId),
}

pub(crate) struct Printer<'m> {
    pub(super) module: &'m Module,
    names: FxHashMap<Item, String>,
    namespaces: FxHashMap<char, Names>,
    unprinted: VecDeque<Item>,
    constants: String,
}

impl<'m> Printer<'m> {
    pub(crate) fn new(module: &'m Module) -> Printer<'m> {
        let (names, namespaces, unprinted, constants) = Default::default();
        Printer { module, names, namespaces, unprinted, constants }
    }

    fn module(mut self) -> String {
        let module = self.module;
        let entries: String = module.entry_points.iter().map(|entry| self.entry(entry)).collect();
        if entries.is_empty() {
            for id in module.functions.ids() {
                self.function_name(id);
            }
        }
        let (mut structs, mut globals) = (String::new(), String::new());
        let mut functions = Vec::new();
        while let Some(item) = self.unprinted.pop_front() {
            match item {
                Item::Struct(id) => structs += &self.record(id),
                Item::Global(id) => globals += &self.global(id),
                Item::Function(id) => functions.push(self.function(id)),
                Item::Constant(_) => {}
            }
        }
        let mut sections = vec![self.header() + &self.constants + &structs + &globals + &entries];
        sections.retain(|section| !section.is_empty());
        sections.extend(functions);
        sections.join("\n")
    }

    fn header(&self) -> String {
        let Module { target, capabilities, extensions, vulkan_memory_model, .. } = self.module;
        let mut out = String::new();
        if *target != Target::default() {
            let (vulkan, spirv) = (version_name(target.vulkan), version_name(target.spirv));
            out += &format!("target vulkan {vulkan} spirv {spirv}\n");
        }
        out += word_if(*vulkan_memory_model, "vulkan_memory_model\n");
        out += word_if(self.module.variable_offsets, "variable_offsets\n");
        out.extend(capabilities.iter().map(|capability| format!("capability {capability:?}\n")));
        out.extend(self.module.unknown_capabilities.iter().map(|it| format!("capability {it}\n")));
        out.extend(extensions.iter().map(|name| format!("extension {}\n", quoted(name.as_str()))));
        out
    }

    fn name(&mut self, item: Item, sigil: char, name: Option<Symbol>) -> String {
        let known = self.names.entry(item).or_insert_with(|| {
            self.unprinted.push_back(item);
            self.namespaces.entry(sigil).or_default().fresh(sigil, name)
        });
        known.clone()
    }

    pub(crate) fn function_name(&mut self, id: FunctionId) -> String {
        self.name(Item::Function(id), '@', self.module.functions[id].name)
    }

    fn global_name(&mut self, id: GlobalId) -> String {
        self.name(Item::Global(id), '@', self.module.globals[id].name)
    }

    fn list<T: Copy>(&mut self, items: &[T], show: impl Fn(&mut Self, T) -> String) -> String {
        items.iter().map(|&item| show(self, item)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn ty(&mut self, ty: TypeId) -> String {
        let types = &self.module.types;
        with_stack(|| match types[ty] {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => scalar_name(scalar),
            Type::Vector(scalar, size) => format!("{}x{size}", scalar_name(scalar)),
            Type::Matrix { column, count } => format!("{}x{count}", self.ty(column)),
            Type::Array { element, length, stride } => {
                let element = self.ty(element);
                let length = length.map(|id| match self.module.integer(id) {
                    Some(count) if self.module[id].ty == TypeId::U32 => count.to_string(),
                    _ => self.constant(id),
                });
                format!("[{element}{}{}]", prefixed("; ", length), prefixed(" stride ", stride))
            }
            Type::Struct(id) => self.name(Item::Struct(id), '#', types[id].name),
            Type::Pointer(class, pointee) => format!("*{class:?} {}", self.ty(pointee)),
            Type::Image(image) => image_name(image),
            Type::SampledImage(image) => format!("sampled {}", self.ty(image)),
            Type::Sampler => "sampler".into(),
            Type::AccelerationStructure => "acceleration_structure".into(),
            Type::RayQuery => "ray_query".into(),
            Type::Native(ref native) => {
                let operands = native.operands.iter().map(|operand| match *operand {
                    NativeOperand::Literal(word) => format!(", {word}"),
                    NativeOperand::Constant(id) => format!(", {}", self.constant(id)),
                    NativeOperand::Type(ty) => format!(", type {}", self.ty(ty)),
                });
                format!("native({}{})", native.opcode, operands.collect::<String>())
            }
        })
    }

    /// Constants that may be long, or shared many times over, get a `const` line.
    fn constant(&mut self, id: ConstId) -> String {
        if let Some(name) = self.names.get(&Item::Constant(id)) {
            return name.clone();
        }
        let text = with_stack(|| self.constant_in_full(id));
        let Constant { ty, ref kind } = self.module[id];
        let name = match *kind {
            ConstantKind::Specialization { name, .. } => name,
            ConstantKind::Derived(..) => None,
            ConstantKind::Composite(_) if self.module.types.scalar_of(ty).is_none() => None,
            _ => return text,
        };
        let name = self.name(Item::Constant(id), '$', name);
        self.constants += &format!("const {name} = {text}\n");
        name
    }

    fn constant_in_full(&mut self, id: ConstId) -> String {
        let Constant { ty, ref kind } = self.module[id];
        let number = |bits| {
            number_name(Number::from_bits(ty.shape().map_or(Scalar::U64, |shape| shape.0), bits))
        };
        match *kind {
            ConstantKind::Scalar(bits) => number(bits),
            ConstantKind::Composite(ref parts) => {
                format!("{}({})", self.ty(ty), self.list(parts, Self::constant))
            }
            ConstantKind::Null => format!("null {}", self.ty(ty)),
            ConstantKind::Undefined => format!("undef {}", self.ty(ty)),
            ConstantKind::Specialization { id, default, .. } => {
                format!("spec({id}, {})", number(default))
            }
            ConstantKind::Derived(op, ref args) => {
                let (ty, args) = (self.ty(ty), self.list(args, Self::value));
                format!("derived {ty} {}({args})", op_name(op))
            }
            ConstantKind::String(text) => quoted(text.as_str()),
        }
    }

    /// Instructions have no name outside their function.
    pub(super) fn value(&mut self, value: Value) -> String {
        match value.kind() {
            ValueKind::Inst(_) => "%?".into(),
            ValueKind::Constant(id) => self.constant(id),
            ValueKind::Global(id) => self.global_name(id),
            ValueKind::Function(id) => self.function_name(id),
            ValueKind::Literal(word) => word.to_string(),
        }
    }

    fn attribute(&mut self, kind: impl fmt::Debug, operands: &[Operand]) -> String {
        let operands = self.list(operands, |printer, operand| match operand {
            Operand::Literal(word) => word.to_string(),
            Operand::Constant(id) => printer.constant(id),
            Operand::Global(id) => printer.global_name(id),
            Operand::String(text) => quoted(text.as_str()),
        });
        if operands.is_empty() { format!(" !{kind:?}") } else { format!(" !{kind:?}({operands})") }
    }

    fn decorations(&mut self, decorations: &[Decoration]) -> String {
        let show = |Decoration { kind, operands }: &Decoration| match (kind, &operands[..]) {
            (spirv::Decoration::BuiltIn, &[Operand::Literal(word)]) => {
                let builtin = spirv::BuiltIn::from_u32(word);
                let name = builtin.map_or(word.to_string(), |builtin| format!("{builtin:?}"));
                format!(" !BuiltIn({name})")
            }
            _ => self.attribute(kind, operands),
        };
        decorations.iter().map(show).collect()
    }

    fn record(&mut self, id: StructId) -> String {
        let record = &self.module.types[id];
        let kind = match record.block {
            None => "",
            Some(BlockKind::Plain) => " block",
            Some(BlockKind::Storage) => " storage",
        };
        let mut out = format!("struct {}{kind} {{\n", self.names[&Item::Struct(id)]);
        for (index, member) in record.members.iter().enumerate() {
            let name = member.name.map_or(index.to_string(), spelling);
            out +=
                &format!("  {name}: {}{}", self.ty(member.ty), prefixed(" offset ", member.offset));
            if let Some(MatrixLayout { row_major, stride }) = member.matrix {
                out += &format!(" {}_major {stride}", if row_major { "row" } else { "column" });
            }
            out += &(self.decorations(&member.decorations) + "\n");
        }
        out + "}\n"
    }

    fn global(&mut self, id: GlobalId) -> String {
        let global = &self.module.globals[id];
        let (name, ty) = (self.global_name(id), self.ty(global.ty));
        let initializer = prefixed(" = ", global.initializer.map(|id| self.constant(id)));
        let decorations = self.decorations(&global.decorations);
        format!("global {name}: {}{initializer}{decorations}\n", ty.trim_start_matches('*'))
    }

    fn entry(&mut self, entry: &EntryPoint) -> String {
        let (name, function) = (quoted(entry.name.as_str()), self.function_name(entry.function));
        let mut out = format!("entry {:?} {name} {function}", entry.stage);
        if let Some(size) = entry.workgroup_size {
            out += &format!(" size({})", self.list(&size, Self::constant));
        }
        if let Some(WaveSize { min, max, preferred }) = entry.wave_size {
            out += &format!(" wave_size({min}, {max}{})", prefixed(", ", preferred));
        }
        if !entry.kept.is_empty() {
            out += &format!(" keeps({})", self.list(&entry.kept, Self::global_name));
        }
        out.extend(entry.modes.iter().map(|mode| self.attribute(mode.mode, &mode.operands)));
        out + "\n"
    }
}

pub(super) fn word_if(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

pub(super) fn prefixed(prefix: &str, value: Option<impl fmt::Display>) -> String {
    value.map_or(String::new(), |value| format!("{prefix}{value}"))
}

fn image_name(image: Image) -> String {
    let traits = [
        word_if(image.depth == Some(true), ", depth"),
        word_if(image.depth.is_none(), ", maybe_depth"),
        word_if(image.arrayed, ", arrayed"),
        word_if(image.multisampled, ", multisampled"),
        word_if(image.storage, ", storage"),
    ];
    let format =
        (image.format != spirv::ImageFormat::Unknown).then(|| format!("{:?}", image.format));
    let (texel, dim) = (scalar_name(image.texel), image.dim);
    format!("image({texel}, {dim:?}{}{})", traits.concat(), prefixed(", ", format))
}

fn number_name(number: Number) -> String {
    let (value, suffix) = (number.to_float(), scalar_name(number.scalar()));
    match number.scalar() {
        Scalar::Bool => (number.bits() != 0).to_string(),
        Scalar::I32 | Scalar::U32 => format!("{}{}", number.to_integer(), &suffix[..1]),
        _ if !value.is_finite() => format!("bits({suffix}, {:#x})", number.bits()),
        Scalar::F32 => format!("{:?}", value as f32),
        Scalar::F64 => format!("{value:?}f64"),
        Scalar::F16 | Scalar::BF16 => format!("{:?}{suffix}", value as f32),
        _ => format!("{}{suffix}", number.to_integer()),
    }
}
