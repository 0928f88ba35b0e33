//! Simplifies taking composites apart and putting them together.

use smallvec::SmallVec;
use wavec_ir::{ConstantKind, Op, TypeId, Value, ValueKind};
use wavec_source::with_stack;

use super::output::Output;
use crate::body::{Args, Body};

/// How many instructions a part is traced through, which keeps long chains linear.
const MAX_TRACE: usize = 16;

/// Where one component of a vector comes from.
#[derive(Clone, Copy, Default)]
struct Lane {
    /// A value that is the component. With neither this nor `place`, it is undefined.
    scalar: Option<Value>,
    /// A vector that has it, and where.
    place: Option<(Value, u32)>,
}

type Lanes = SmallVec<[Lane; 4]>;

fn literal(value: Value) -> u32 {
    if let ValueKind::Literal(word) = value.kind() { word } else { u32::MAX }
}

impl Output<'_> {
    pub(super) fn simplify_composite(
        &mut self,
        op: Op,
        ty: TypeId,
        args: &[Value],
    ) -> Option<Value> {
        let is_vector = ty.shape().is_some();
        match (op, args) {
            (Op::VectorExtractDynamic, &[vector, index]) => {
                let index = self.component_index(vector, index)?;
                Some(self.value(Op::Extract, ty, &[vector, index]))
            }
            (Op::VectorInsertDynamic, &[vector, part, index]) => {
                let index = self.component_index(vector, index)?;
                Some(self.value(Op::Insert, ty, &[part, vector, index]))
            }
            (Op::Extract, _) => self.extract(ty, args[0], &args[1..]),
            (Op::Construct, _) if is_vector => {
                let mut lanes = Lanes::new();
                for &part in args {
                    match self.size(part) {
                        1 => lanes.push(self.scalar_lane(part)),
                        size => lanes.extend((0..size).map(|index| self.lane(part, index))),
                    }
                }
                self.vector(ty, &lanes)
            }
            (Op::Construct, _) => self.reassembled(ty, args),
            (Op::Insert, &[part, vector, index]) if is_vector => {
                let mut lanes: Lanes =
                    (0..self.size(vector)).map(|it| self.lane(vector, it)).collect();
                *lanes.get_mut(literal(index) as usize)? = self.scalar_lane(part);
                self.vector(ty, &lanes)
            }
            (Op::Insert, &[part, whole, ref path @ ..]) => self.insert(ty, part, whole, path),
            (Op::Shuffle, &[first, second, ref picks @ ..]) => {
                let size = self.size(first);
                let lane = |&pick: &Value| match literal(pick) {
                    index if index < size => self.lane(first, index),
                    index => self.lane(second, index - size),
                };
                let lanes: Lanes = picks.iter().map(lane).collect();
                self.vector(ty, &lanes)
            }
            _ => None,
        }
    }

    fn size(&self, value: Value) -> u32 {
        self.type_of(value).shape().map_or(0, |(_, size)| size.into())
    }

    fn component_index(&self, vector: Value, index: Value) -> Option<Value> {
        self.module.index_value(index).filter(|&it| it < self.size(vector)).map(Value::literal)
    }

    fn scalar_lane(&self, scalar: Value) -> Lane {
        let place = match self.function.made_by(Op::Extract, scalar) {
            Some(&[vector, index]) if self.size(vector) > 1 => Some((vector, literal(index))),
            _ => None,
        };
        Lane { scalar: Some(scalar).filter(|&it| !self.is_undefined(it)), place }
    }

    fn lane(&self, mut vector: Value, mut index: u32) -> Lane {
        for _ in 0..MAX_TRACE {
            if let Some(id) = vector.as_constant() {
                match &self.module[id].kind {
                    ConstantKind::Undefined => return Lane::default(),
                    ConstantKind::Composite(parts) => {
                        return self.scalar_lane(parts[index as usize].into());
                    }
                    _ => break,
                }
            } else if let Some(&[part, rest, at]) = self.function.made_by(Op::Insert, vector) {
                if literal(at) == index {
                    return self.scalar_lane(part);
                }
                vector = rest;
            } else if let Some(args) = self.function.made_by(Op::Shuffle, vector) {
                let (pick, size) = (literal(args[2 + index as usize]), self.size(args[0]));
                (vector, index) =
                    if pick < size { (args[0], pick) } else { (args[1], pick - size) };
            } else if let Some(parts) = self.function.made_by(Op::Construct, vector) {
                for &part in parts {
                    vector = part;
                    let Some(later) = index.checked_sub(self.size(part)) else { break };
                    index = later;
                }
                if self.size(vector) == 1 {
                    return self.scalar_lane(vector);
                }
            } else {
                break;
            }
        }
        Lane { scalar: None, place: Some((vector, index)) }
    }

    /// A vector with these components, if at most one instruction can make it.
    fn vector(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let component = TypeId::scalar(ty.shape()?.0);
        if lanes.iter().any(|lane| lane.place.is_some())
            && let Some(shuffled) = self.shuffle(ty, lanes)
        {
            return Some(shuffled);
        }
        let mut parts = Args::new();
        let mut rest = lanes;
        while let Some(&lane) = rest.first() {
            let whole = lane.place.map(|(vector, _)| (vector, self.size(vector) as usize));
            let whole = whole.filter(|&(vector, size)| {
                rest.len() >= size
                    && rest
                        .iter()
                        .zip(0..size as u32)
                        .all(|(it, at)| it.place == Some((vector, at)))
            });
            let (part, size) = match (whole, lane.scalar, lane.place) {
                (Some(whole), ..) => whole,
                (_, Some(scalar), _) => (scalar, 1),
                (.., None) => (self.undefined(component), 1),
                _ => return None,
            };
            parts.push(part);
            rest = &rest[size..];
        }
        let constant = self.module.fold(Op::Construct, ty, &parts);
        Some(constant.map_or_else(|| self.share(Op::Construct, ty, &parts), Value::from))
    }

    /// The components from at most two vectors, one of which may be made of their constants.
    fn shuffle(&mut self, ty: TypeId, lanes: &[Lane]) -> Option<Value> {
        let first = lanes.iter().find_map(|lane| lane.place)?.0;
        let mut second = None;
        let mut constant = None;
        for lane in lanes {
            match (lane.place, lane.scalar) {
                (Some((vector, _)), _)
                    if vector == first || *second.get_or_insert(vector) == vector => {}
                (None, None) => {}
                (None, Some(scalar)) if self.number(scalar).is_some() => constant = Some(scalar),
                _ => return None,
            }
        }
        if let Some(filler) = constant {
            second.is_none().then_some(())?;
            let part = |lane: &Lane| lane.scalar.filter(|_| lane.place.is_none()).unwrap_or(filler);
            let parts: Args = lanes.iter().map(part).collect();
            second = Some(self.module.fold(Op::Construct, ty, &parts)?.into());
        }
        let size = self.size(first);
        let mut args = Args::from_slice(&[first, second.unwrap_or(first)]);
        args.extend(lanes.iter().zip(0..).map(|(lane, at)| {
            Value::literal(match (lane.place, lane.scalar) {
                (Some((vector, index)), _) => index + if vector == first { 0 } else { size },
                (None, Some(_)) => size + at,
                (None, None) => at.min(size - 1),
            })
        }));
        let is_identity = args[2..].iter().copied().eq((0..size).map(Value::literal));
        Some(if is_identity { first } else { self.share(Op::Shuffle, ty, &args) })
    }

    fn extract(&mut self, ty: TypeId, whole: Value, path: &[Value]) -> Option<Value> {
        let (mut from, mut rest) = (whole, path);
        for _ in 0..MAX_TRACE {
            let Some((&index, deeper)) = rest.split_first() else { return Some(from) };
            if self.size(from) > 1 {
                return match self.lane(from, literal(index)) {
                    Lane { scalar: Some(scalar), .. } => Some(scalar),
                    Lane { place: Some((vector, index)), .. } => {
                        Some(self.share(Op::Extract, ty, &[vector, Value::literal(index)]))
                    }
                    _ => Some(self.undefined(ty)),
                };
            }
            self.module.part_count(self.type_of(from))?;
            if let Some(parts) = self.function.made_by(Op::Construct, from) {
                (from, rest) = (*parts.get(literal(index) as usize)?, deeper);
            } else if let Some([part, other, at @ ..]) = self.function.made_by(Op::Insert, from) {
                match rest.strip_prefix(at) {
                    Some(inside) => (from, rest) = (*part, inside),
                    None if at.starts_with(rest) => break,
                    None => from = *other,
                }
            } else {
                break;
            }
        }
        if rest.is_empty() {
            return Some(from);
        }
        // Resources must be chosen one by one.
        if let Some(&[condition, first, second]) = self.function.made_by(Op::Select, from)
            && self.facts.holds_resource(self.module, self.type_of(from))
        {
            let [first, second] = [first, second].map(|arm| {
                let args: Args = [arm].iter().chain(rest).copied().collect();
                with_stack(|| self.value(Op::Extract, ty, &args))
            });
            return Some(self.value(Op::Select, ty, &[condition, first, second]));
        }
        if let Some((copy, &[inner])) = self.function.definition(from)
            && copy.op == Op::Copy
        {
            let (flags, args) = (copy.flags, [inner].iter().chain(rest).copied().collect::<Args>());
            return Some(with_stack(|| {
                self.with_flags(self.flags | flags, |it| it.value(Op::Extract, ty, &args))
            }));
        }
        let relaid = self
            .function
            .made_by(Op::CopyLogical, from)
            .filter(|_| self.module.types.scalar_of(ty).is_some());
        let from = relaid.map_or(from, |args| args[0]);
        let outer = self.function.made_by(Op::Extract, from).unwrap_or(std::slice::from_ref(&from));
        let args: Args = outer.iter().chain(rest).copied().collect();
        let constant = self.module.fold(Op::Extract, ty, &args);
        Some(constant.map_or_else(|| self.share(Op::Extract, ty, &args), Value::from))
    }

    /// An insertion into a composite whose parts are at hand, as a new composite.
    fn insert(&mut self, ty: TypeId, part: Value, whole: Value, path: &[Value]) -> Option<Value> {
        let count = self.module.part_count(ty).filter(|&count| count as usize <= MAX_TRACE)?;
        let (&index, deeper) = path.split_first()?;
        let mut parts: Args = match whole.as_constant() {
            Some(id) => {
                let parts = (0..count).map(|it| self.module.constant_part(id, it).map(Value::from));
                parts.collect::<Option<_>>()?
            }
            None => self.function.made_by(Op::Construct, whole)?.into(),
        };
        let slot = parts.get_mut(literal(index) as usize)?;
        *slot = match deeper {
            [] => part,
            _ => {
                let args: Args = [part, *slot].iter().chain(deeper).copied().collect();
                with_stack(|| self.value(Op::Insert, self.type_of(*slot), &args))
            }
        };
        Some(self.value(Op::Construct, ty, &parts))
    }

    /// The composite that all of `parts` were taken from, in order.
    fn reassembled(&mut self, ty: TypeId, parts: &[Value]) -> Option<Value> {
        self.module.part_count(ty)?;
        let (_, origin) = self.function.made_by(Op::Extract, *parts.first()?)?.split_last()?;
        for (&part, index) in parts.iter().zip(0..) {
            let (&last, from) = self.function.made_by(Op::Extract, part)?.split_last()?;
            (last == Value::literal(index) && from == origin).then_some(())?;
        }
        let part = |ty, &index: &Value| self.module.types.part(ty, literal(index));
        let whole = origin[1..].iter().try_fold(self.type_of(origin[0]), part)?;
        let origin = Args::from_slice(origin);
        (whole == ty).then(|| self.value(Op::Extract, ty, &origin))
    }
}
