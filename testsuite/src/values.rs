//! Lists of typed values, such as `u32 1 2 64*{i + lanes} f32 0.5 _`, and their bytes.

use anyhow::{Context, Result, bail, ensure};
use half::f16;

use crate::formula;

/// Fills what no value is given for. No shader would write it by chance.
pub(crate) const UNWRITTEN: u8 = 0xcd;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy)]
struct Type {
    kind: Kind,
    bytes: usize,
}

impl Type {
    fn named(word: &str) -> Option<Type> {
        let kind = match word {
            "u8" | "u16" | "u32" | "u64" => Kind::Unsigned,
            "i8" | "i16" | "i32" | "i64" => Kind::Signed,
            "f16" | "f32" | "f64" => Kind::Float,
            _ => return None,
        };
        Some(Type { kind, bytes: word[1..].parse::<usize>().ok()? / 8 })
    }

    fn encode(self, word: &str) -> Result<u64> {
        let width = 8 * self.bytes as u32;
        if let Some(digits) = word.strip_prefix("0x") {
            let bits = u64::from_str_radix(digits, 16)?;
            ensure!(u128::from(bits) >> width == 0, "it is out of range");
            return Ok(bits);
        }
        Ok(match (self.kind, self.bytes) {
            (Kind::Float, 2) => f16::from_f64(word.parse()?).to_bits().into(),
            (Kind::Float, 4) => word.parse::<f32>()?.to_bits().into(),
            (Kind::Float, _) => word.parse::<f64>()?.to_bits(),
            _ => {
                let value: i128 = word.parse()?;
                let bits = value as u64 & (u64::MAX >> (64 - width));
                ensure!(self.integer(bits) == value, "it is out of range");
                bits
            }
        })
    }

    fn integer(self, bits: u64) -> i128 {
        let unused = 64 - 8 * self.bytes;
        match self.kind {
            Kind::Signed => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    fn float(self, bits: u64) -> f64 {
        match self.bytes {
            2 => f16::from_bits(bits as u16).into(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    fn agree(self, found: u64, wanted: u64, tolerance: f64) -> bool {
        if found == wanted || self.kind != Kind::Float {
            return found == wanted;
        }
        let (found, wanted) = (self.float(found), self.float(wanted));
        let close =
            wanted.is_finite() && (found - wanted).abs() <= tolerance * wanted.abs().max(1.0);
        close || found.is_nan() && wanted.is_nan()
    }

    fn show(self, bits: u64) -> String {
        match self.kind {
            Kind::Float => format!("{:?} ({bits:#x})", self.float(bits)),
            _ => format!("{} ({bits:#x})", self.integer(bits)),
        }
    }
}

/// Each value's type and bits. `_` has no bits.
pub(crate) struct Values(Vec<(Type, Option<u64>)>);

impl Values {
    pub(crate) fn parse(text: &str, lanes: u32) -> Result<Values> {
        let (mut values, mut current) = (Vec::new(), None);
        let mut in_braces = false;
        let words = text.split(|letter: char| {
            in_braces = letter == '{' || in_braces && letter != '}';
            letter.is_whitespace() && !in_braces
        });
        for word in words.filter(|word| !word.is_empty()) {
            if let Some(ty) = Type::named(word) {
                current = Some(ty);
                continue;
            }
            let ty = current.with_context(|| format!("no type comes before `{word}`"))?;
            let repeated =
                word.split_once('*').and_then(|(count, rest)| Some((count.parse().ok()?, rest)));
            let (count, word) = repeated.unwrap_or((1, word));
            for index in 0..count {
                let bits = match word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
                    Some(text) => {
                        Some(ty.encode(&formula::evaluate(text, index, lanes)?.to_string()))
                    }
                    None => (word != "_").then(|| ty.encode(word)),
                };
                values.push((
                    ty,
                    bits.transpose().with_context(|| format!("in the value `{word}`"))?,
                ));
            }
        }
        ensure!(!values.is_empty(), "there are no values");
        Ok(Values(values))
    }

    pub(crate) fn size(&self) -> usize {
        self.0.iter().map(|(ty, _)| ty.bytes).sum()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        let bytes = |&(ty, bits): &(Type, Option<u64>)| {
            bits.map_or([UNWRITTEN; 8], u64::to_le_bytes).into_iter().take(ty.bytes)
        };
        self.0.iter().flat_map(bytes).collect()
    }

    pub(crate) fn check(&self, mut buffer: &[u8], tolerance: f64) -> Result<()> {
        let size = self.size();
        ensure!(size == buffer.len(), "{size} bytes are expected of a buffer of {}", buffer.len());
        let mut wrong = Vec::new();
        for (index, &(ty, wanted)) in self.0.iter().enumerate() {
            let bytes = buffer.split_off(..ty.bytes).unwrap_or_default();
            let found = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            if let Some(wanted) = wanted.filter(|&wanted| !ty.agree(found, wanted, tolerance)) {
                wrong.push(format!("value {index} is {}, not {}", ty.show(found), ty.show(wanted)));
            }
        }
        match wrong.len() {
            0 => Ok(()),
            count => bail!("{count} wrong:\n{}", wrong[..count.min(24)].join("\n")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bytes(text: &str) -> Vec<u8> {
        Values::parse(text, 4).unwrap().bytes()
    }

    #[test]
    fn values_are_packed_with_no_padding() {
        assert_eq!(bytes("u8 1 i16 -2 f16 1.0 u8 _ 0xff"), [1, 0xfe, 0xff, 0, 0x3c, 0xcd, 0xff]);
        assert_eq!(
            bytes("u8 2*7 5*{2 ** lane - (i < 1)} {lanes * 3 + 1}"),
            [7, 7, 0, 2, 4, 8, 1, 13]
        );
    }

    #[test]
    fn malformed_values_are_refused() {
        for text in ["", "1", "u8 256", "u8 -1", "u8 0x100", "u32 1.5", "u32 {1 +}", "u32 {1 2}"] {
            assert!(Values::parse(text, 4).is_err(), "{text}");
        }
    }

    #[test]
    fn only_agreeing_buffers_pass() {
        let passes = |wanted: &str, found: &str, tolerance| {
            Values::parse(wanted, 4).unwrap().check(&bytes(found), tolerance).is_ok()
        };
        assert!(passes("u32 1 _ f32 nan inf", "u32 1 5 0xffc00001 f32 inf", 0.0));
        assert!(passes("f32 100.0", "f32 100.05", 1e-3));
        assert!(!passes("f32 100.0", "f32 100.2", 1e-3));
        assert!(!passes("f32 1.0", "f32 nan", 1e-3));
        assert!(!passes("f32 inf", "f32 1.0", 1e-3));
        assert!(!passes("u32 1000", "u32 1001", 0.5));
        assert!(!passes("u32 1", "u32 1 1", 0.0));
    }
}
