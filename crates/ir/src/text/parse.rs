//! Reads types, constants and declarations.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_source::{Loc, SpirvVersion, Stage, Symbol, Target, VulkanVersion, with_stack};

use super::lexer::{Result, Tokens};
use super::{is_identifier, op_named, scalar_name, unquoted, version_name};
use crate::*;

impl FromStr for Module {
    type Err = ParseError;

    /// The module is not verified.
    fn from_str(text: &str) -> Result<Module> {
        let (module, values, structs) = Default::default();
        let mut parser = Parser { tokens: Tokens::new(text), module, values, structs };
        parser.declare_ahead();
        loop {
            parser.tokens.skip_empty_lines();
            if parser.tokens.peek().is_empty() {
                return Ok(parser.module);
            }
            parser.declaration()?;
            parser.tokens.expect("\n")?;
        }
    }
}

pub(super) struct Parser<'t> {
    pub(super) tokens: Tokens<'t>,
    pub(super) module: Module,
    pub(super) values: FxHashMap<&'t str, Value>,
    structs: FxHashMap<&'t str, (TypeId, StructId)>,
}

/// The source name in a name of the text form.
pub(super) fn source_name(token: &str) -> Option<Symbol> {
    let name = token.trim_start_matches(['%', '@', '$', '#']);
    let name =
        name.trim_end_matches(|last: char| last.is_ascii_digit()).strip_suffix('.').unwrap_or(name);
    if is_identifier(name) { Some(name.into()) } else { string(name) }
}

fn string(token: &str) -> Option<Symbol> {
    Some(Symbol::new(&unquoted(token)?))
}

impl<'t> Parser<'t> {
    /// Lets structs, globals and functions be used before their line.
    fn declare_ahead(&mut self) {
        let Module { types, globals, functions, .. } = &mut self.module;
        for line in self.tokens.all.split(|token| *token == "\n") {
            match *line {
                ["struct", token, ..] => {
                    let record = Struct { name: source_name(token), ..Struct::default() };
                    self.structs.insert(token, types.add_struct(record));
                }
                ["global", token, ..] => {
                    let (name, ty, loc) = (source_name(token), TypeId::VOID, Loc::NONE);
                    let global = Global { name, ty, initializer: None, decorations: vec![], loc };
                    self.values.insert(token, globals.push(global).into());
                }
                ["fn", token, ..] => {
                    let function = Function::new(source_name(token), TypeId::VOID);
                    self.values.insert(token, functions.push(function).into());
                }
                _ => {}
            }
        }
    }

    fn declaration(&mut self) -> Result<()> {
        let read = self.tokens.take("a declaration", |keyword| {
            Some(match keyword {
                "target" => Self::target,
                "vulkan_memory_model" => Self::memory_model,
                "variable_offsets" => Self::variable_offsets,
                "capability" => Self::capability,
                "extension" => Self::extension,
                "const" => Self::named_constant,
                "struct" => Self::record,
                "global" => Self::global,
                "entry" => Self::entry,
                "fn" => Self::function,
                _ => return None,
            })
        })?;
        read(self)
    }

    fn one_of<T: Copy>(&mut self, what: &str, all: &[T], name: impl Fn(T) -> String) -> Result<T> {
        self.tokens.take(what, |token| all.iter().copied().find(|&one| name(one) == token))
    }

    /// A list in parentheses.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.tokens.expect("(")?;
        let mut items = Vec::new();
        while !self.tokens.eat(")") {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn target(&mut self) -> Result<()> {
        self.tokens.expect("vulkan")?;
        let versions = {
            use VulkanVersion::*;
            [V1_0, V1_1, V1_2, V1_3, V1_4]
        };
        self.module.target = Target::from(self.one_of("a version", &versions, version_name)?);
        if self.tokens.eat("spirv") {
            use SpirvVersion::*;
            let versions = [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6];
            self.module.target.spirv = self.one_of("a version", &versions, version_name)?;
        }
        Ok(())
    }

    fn variable_offsets(&mut self) -> Result<()> {
        self.module.variable_offsets = true;
        Ok(())
    }

    fn memory_model(&mut self) -> Result<()> {
        self.module.vulkan_memory_model = true;
        Ok(())
    }

    fn capability(&mut self) -> Result<()> {
        match self.tokens.take_if(|token| token.parse().ok()) {
            Some(number) => self.module.unknown_capabilities.push(number),
            None => self.module.capabilities.push(self.tokens.parse("a capability")?),
        }
        Ok(())
    }

    fn extension(&mut self) -> Result<()> {
        self.module.extensions.push(self.tokens.take("a string", string)?);
        Ok(())
    }

    /// A name that has not been defined yet.
    pub(super) fn new_name(&mut self, sigil: char) -> Result<&'t str> {
        self.tokens.take(&format!("a new `{sigil}` name"), |token| {
            (token.starts_with(sigil) && !self.values.contains_key(token)).then_some(token)
        })
    }

    fn named_constant(&mut self) -> Result<()> {
        let name = self.new_name('$')?;
        self.tokens.expect("=")?;
        let id = match self.tokens.eat("spec") {
            true => self.specialization(source_name(name))?,
            false => self.constant()?,
        };
        self.values.insert(name, id.into());
        Ok(())
    }

    fn record(&mut self) -> Result<()> {
        let (_, id) = self.tokens.take("a name", |token| self.structs.get(token).copied())?;
        self.module.types[id].block = self.tokens.take_if(|token| match token {
            "block" => Some(BlockKind::Plain),
            "storage" => Some(BlockKind::Storage),
            _ => None,
        });
        self.tokens.expect("{")?;
        loop {
            self.tokens.skip_empty_lines();
            if self.tokens.eat("}") {
                return Ok(());
            }
            let member = self.member()?;
            self.module.types[id].members.push(member);
            self.tokens.eat(",");
        }
    }

    fn member(&mut self) -> Result<Member> {
        let name = self.tokens.take("a member", |token| Some(source_name(token)))?;
        self.tokens.expect(":")?;
        let (ty, offset) = (self.ty()?, self.tokens.number_after("offset")?);
        let row_major = self.tokens.peek() == "row_major";
        let stride =
            self.tokens.number_after(if row_major { "row_major" } else { "column_major" })?;
        let matrix = stride.map(|stride| MatrixLayout { row_major, stride });
        Ok(Member { name, ty, offset, matrix, decorations: self.decorations()? })
    }

    fn global_name(&mut self) -> Result<GlobalId> {
        self.tokens.take("a global", |token| self.values.get(token)?.as_global())
    }

    pub(super) fn function_name(&mut self) -> Result<FunctionId> {
        self.tokens.take("a function", |token| self.values.get(token)?.as_function())
    }

    fn global(&mut self) -> Result<()> {
        let id = self.global_name()?;
        self.tokens.expect(":")?;
        self.module.globals[id].ty = self.pointer()?;
        if self.tokens.eat("=") {
            self.module.globals[id].initializer = Some(self.constant()?);
        }
        self.module.globals[id].decorations = self.decorations()?;
        Ok(())
    }

    fn entry(&mut self) -> Result<()> {
        use Stage::*;
        let raster = [Vertex, TessControl, TessEvaluation, Geometry, Fragment, Task, Mesh];
        let others = [Compute, RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable];
        let stage = self.one_of("a stage", &[raster, others].concat(), |one| format!("{one:?}"))?;
        let (name, function) = (self.tokens.take("a string", string)?, self.function_name()?);
        let (mut workgroup_size, mut wave_size) = (None, None);
        if self.tokens.eat("size") {
            let size = self.list(Self::constant)?.try_into();
            workgroup_size = Some(size.map_err(|_| self.tokens.expected("three sizes"))?);
        }
        if self.tokens.eat("wave_size") {
            wave_size = match self.list(|parser| parser.tokens.parse("a number"))?[..] {
                [min, max] => Some(WaveSize { min, max, preferred: None }),
                [min, max, best] => Some(WaveSize { min, max, preferred: Some(best) }),
                _ => return Err(self.tokens.expected("two or three sizes")),
            };
        }
        let kept = if self.tokens.eat("keeps") { self.list(Self::global_name)? } else { vec![] };
        let modes = self
            .attributes("an execution mode", |mode, operands| ExecutionMode { mode, operands })?;
        let entry = EntryPoint { name, stage, function, workgroup_size, wave_size, modes, kept };
        self.module.entry_points.push(entry);
        Ok(())
    }

    fn decorations(&mut self) -> Result<Vec<Decoration>> {
        self.attributes("a decoration", |kind, operands| Decoration { kind, operands })
    }

    fn attributes<K: FromStr, T>(
        &mut self,
        what: &str,
        make: impl Fn(K, SmallVec<[Operand; 1]>) -> T,
    ) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while self.tokens.eat("!") {
            let kind = self.tokens.parse(what)?;
            let operands =
                if self.tokens.peek() == "(" { self.list(Self::operand)? } else { vec![] };
            all.push(make(kind, operands.into()));
        }
        Ok(all)
    }

    fn operand(&mut self) -> Result<Operand> {
        let plain = self.tokens.take_if(|token| {
            let builtin = token.parse::<spirv::BuiltIn>().map(|builtin| builtin as u32);
            let word = builtin.or_else(|()| token.parse());
            word.ok().map(Operand::Literal).or_else(|| string(token).map(Operand::String))
        });
        match plain {
            Some(operand) => Ok(operand),
            None if self.tokens.peek().starts_with('@') => self.global_name().map(Operand::Global),
            None => self.constant().map(Operand::Constant),
        }
    }

    fn pointer(&mut self) -> Result<TypeId> {
        let (class, pointee) = (self.tokens.parse("a storage class")?, self.ty()?);
        Ok(self.module.types.pointer(class, pointee))
    }

    pub(super) fn ty(&mut self) -> Result<TypeId> {
        with_stack(|| {
            let ty = if self.tokens.eat("*") {
                return self.pointer();
            } else if self.tokens.eat("[") {
                self.array()?
            } else if self.tokens.eat("image") {
                Type::Image(self.image()?)
            } else if self.tokens.eat("sampled") {
                Type::SampledImage(self.ty()?)
            } else if self.tokens.eat("native") {
                Type::Native(Box::new(self.native_type()?))
            } else {
                self.tokens.take("a type", |token| match token {
                    "void" => Some(Type::Void),
                    "sampler" => Some(Type::Sampler),
                    "acceleration_structure" => Some(Type::AccelerationStructure),
                    "ray_query" => Some(Type::RayQuery),
                    _ if token.starts_with('#') => Some(Type::Struct(self.structs.get(token)?.1)),
                    _ => numeric_type(token),
                })?
            };
            Ok(self.module.types.intern(ty))
        })
    }

    fn array(&mut self) -> Result<Type> {
        let element = self.ty()?;
        let mut length = None;
        if self.tokens.eat(";") {
            length = Some(match self.tokens.take_if(|token| token.parse().ok()) {
                Some(count) => self.module.u32_constant(count),
                None => self.constant()?,
            });
        }
        let stride = self.tokens.number_after("stride")?;
        self.tokens.expect("]")?;
        Ok(Type::Array { element, length, stride })
    }

    fn image(&mut self) -> Result<Image> {
        self.tokens.expect("(")?;
        let texel = self.one_of("a scalar type", &Scalar::ALL, scalar_name)?;
        self.tokens.expect(",")?;
        let mut image = Image {
            texel,
            dim: self.tokens.parse("a dimension")?,
            depth: Some(false),
            arrayed: false,
            multisampled: false,
            storage: false,
            format: spirv::ImageFormat::Unknown,
        };
        while self.tokens.eat(",") {
            self.tokens.take("a trait or format of images", |token| {
                match token {
                    "depth" => image.depth = Some(true),
                    "maybe_depth" => image.depth = None,
                    "arrayed" => image.arrayed = true,
                    "multisampled" => image.multisampled = true,
                    "storage" => image.storage = true,
                    _ => image.format = token.parse().ok()?,
                }
                Some(())
            })?;
        }
        self.tokens.expect(")")?;
        Ok(image)
    }

    fn native_type(&mut self) -> Result<NativeType> {
        self.tokens.expect("(")?;
        let mut native = NativeType { opcode: self.tokens.parse("an opcode")?, operands: vec![] };
        while self.tokens.eat(",") {
            native.operands.push(match self.tokens.take_if(|token| token.parse().ok()) {
                Some(word) => NativeOperand::Literal(word),
                None if self.tokens.eat("type") => NativeOperand::Type(self.ty()?),
                None => NativeOperand::Constant(self.constant()?),
            });
        }
        self.tokens.expect(")")?;
        Ok(native)
    }

    pub(super) fn value(&mut self) -> Result<Value> {
        if self.tokens.peek().starts_with(['%', '@']) {
            return self.tokens.take("a defined name", |token| self.values.get(token).copied());
        }
        let literal = |token: &str| token.parse().ok().filter(|&word| word <= Value::MAX_LITERAL);
        match self.tokens.take_if(literal) {
            Some(word) => Ok(Value::literal(word)),
            None => self.constant().map(Value::from),
        }
    }

    fn constant(&mut self) -> Result<ConstId> {
        let next = self.tokens.peek();
        if next.starts_with('$') {
            return self
                .tokens
                .take("a defined name", |token| self.values.get(token)?.as_constant());
        }
        let (ty, kind) = if number(next).is_some() || next == "bits" {
            let number = self.number()?;
            return Ok(self.module.number_constant(number));
        } else if self.tokens.eat("spec") {
            return self.specialization(None);
        } else if self.tokens.eat("null") {
            let ty = self.ty()?;
            return Ok(self.module.zero_constant(ty));
        } else if self.tokens.eat("undef") {
            (self.ty()?, ConstantKind::Undefined)
        } else if self.tokens.eat("derived") {
            let (ty, op) = (self.ty()?, self.tokens.take("an operation", op_named)?);
            (ty, ConstantKind::Derived(op, with_stack(|| self.list(Self::value))?.into()))
        } else if let Some(text) = self.tokens.take_if(string) {
            (TypeId::VOID, ConstantKind::String(text))
        } else if next.starts_with(['[', '#']) || next == "native" || numeric_type(next).is_some() {
            (self.ty()?, ConstantKind::Composite(with_stack(|| self.list(Self::constant))?.into()))
        } else {
            return Err(self.tokens.expected("a constant"));
        };
        Ok(self.module.constant(ty, kind))
    }

    fn specialization(&mut self, name: Option<Symbol>) -> Result<ConstId> {
        self.tokens.expect("(")?;
        let id = self.tokens.parse("an id")?;
        self.tokens.expect(",")?;
        let default = self.number()?;
        self.tokens.expect(")")?;
        let kind = ConstantKind::Specialization { id, default: default.bits(), name };
        Ok(self.module.constant(TypeId::scalar(default.scalar()), kind))
    }

    fn number(&mut self) -> Result<Number> {
        if !self.tokens.eat("bits") {
            return self.tokens.take("a number with its type", number);
        }
        self.tokens.expect("(")?;
        let scalar = self.one_of("a scalar type", &Scalar::ALL, scalar_name)?;
        self.tokens.expect(",")?;
        let bits = self.tokens.take("an integer", integer)?;
        self.tokens.expect(")")?;
        Ok(Number::from_bits(scalar, bits as u64))
    }
}

fn numeric_type(token: &str) -> Option<Type> {
    let mut words = token.split('x');
    let name = words.next()?;
    let scalar = Scalar::ALL.into_iter().find(|&scalar| scalar_name(scalar) == name)?;
    let sizes = words.map(|word| word.parse().ok().filter(|size| (2..=4).contains(size)));
    match sizes.collect::<Option<Vec<u8>>>()?[..] {
        [] => Some(Type::Scalar(scalar)),
        [size] => Some(Type::Vector(scalar, size)),
        [rows, count] => Some(Type::Matrix { column: TypeId::vector(scalar, rows), count }),
        _ => None,
    }
}

fn integer(digits: &str) -> Option<i128> {
    match digits.strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => digits.parse().ok(),
    }
}

fn number(token: &str) -> Option<Number> {
    if !token.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return token.parse::<bool>().ok().map(Number::from);
    }
    let long = Scalar::ALL.map(|scalar| (scalar, scalar_name(scalar)));
    let short = [(Scalar::I32, "i".into()), (Scalar::U32, "u".into())];
    let mut suffixes = long.iter().chain(&short);
    let (scalar, digits) = suffixes
        .find_map(|(scalar, suffix)| Some((*scalar, token.strip_suffix(suffix.as_str())?)))
        .or_else(|| token.contains(['.', 'e']).then_some((Scalar::F32, token)))?;
    Some(match scalar {
        Scalar::F32 => Number::from_float(scalar, digits.parse::<f32>().ok()?.into()),
        _ if scalar.is_float() => Number::from_float(scalar, digits.parse().ok()?),
        _ => Number::from_integer(scalar, integer(digits)?),
    })
}
