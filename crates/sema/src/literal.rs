//! Reads number literals. What a suffix means is each language's rule.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Integer { value: u64, is_decimal: bool },
    Float(f64),
}

/// Splits a literal into its value and its suffix, or says what is wrong with it.
pub fn parse(text: &str) -> Result<(Number, &str), &'static str> {
    let digits_end = |from: usize, radix: u32| {
        from + text.bytes().skip(from).take_while(|&byte| char::from(byte).is_digit(radix)).count()
    };
    let (start, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (2, 16),
        [b'0', b'b' | b'B', b'0' | b'1', ..] => (2, 2),
        _ => (0, 10),
    };
    let whole_end = digits_end(start, radix);
    if radix == 16 && text[whole_end..].starts_with(['.', 'p', 'P']) {
        return hexadecimal_float(&text[start..])
            .ok_or("a hexadecimal float needs digits and an exponent");
    }
    let mut end = whole_end;
    if radix == 10 {
        if text[end..].starts_with('.') {
            end = digits_end(end + 1, 10);
        }
        if text[end..].starts_with(['e', 'E']) {
            end = digits_end(end + 1 + usize::from(text[end + 1..].starts_with(['+', '-'])), 10);
        }
    }
    if end > whole_end {
        let value = text[..end].parse().map_err(|_| "the exponent has no digits")?;
        return Ok((Number::Float(value), &text[end..]));
    }
    let radix = if radix == 10 && end > 1 && text.starts_with('0') { 8 } else { radix };
    match u64::from_str_radix(&text[start..end], radix) {
        Ok(value) => Ok((Number::Integer { value, is_decimal: radix == 10 }, &text[end..])),
        Err(error) => Err(match error.kind() {
            std::num::IntErrorKind::PosOverflow => "it doesn't fit in 64 bits",
            std::num::IntErrorKind::Empty => "it has no digits",
            _ => "a number that starts with 0 is octal",
        }),
    }
}

/// What follows the `0x` of `0x1.8p-3f`.
fn hexadecimal_float(text: &str) -> Option<(Number, &str)> {
    let (digits, rest) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (exponent, suffix) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    Some((Number::Float(libm::scalbn(mantissa as f64, exponent)), suffix))
}

/// The text of a string or character literal, without its quotes and with escapes resolved.
pub fn unquote(literal: &str) -> String {
    let mut characters = literal.get(1..literal.len().saturating_sub(1)).unwrap_or("").chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        if character != '\\' {
            text.push(character);
            continue;
        }
        let rest = characters.as_str();
        let (digits, radix, most) = rest.strip_prefix('x').map_or((rest, 8, 3), |hex| (hex, 16, 2));
        let count = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        if let Some(coded) =
            u32::from_str_radix(&digits[..count], radix).ok().and_then(char::from_u32)
        {
            text.push(coded);
            characters = digits[count..].chars();
            continue;
        }
        text.extend(characters.next().map(|escaped| match escaped {
            'a' => '\x07',
            'b' => '\x08',
            'f' => '\x0c',
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'v' => '\x0b',
            other => other,
        }));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_and_suffixes() {
        let integer = |value, is_decimal| Number::Integer { value, is_decimal };
        assert_eq!(parse("12u"), Ok((integer(12, true), "u")));
        assert_eq!(parse("0"), Ok((integer(0, true), "")));
        assert_eq!(parse("017"), Ok((integer(15, false), "")));
        assert_eq!(parse("0xEfUL"), Ok((integer(0xEF, false), "UL")));
        assert_eq!(parse("09.5"), Ok((Number::Float(9.5), "")));
        assert_eq!(parse(".5e+1hf"), Ok((Number::Float(5.0), "hf")));
        assert_eq!(parse("0x1.8p-2f"), Ok((Number::Float(0.375), "f")));
        assert_eq!(parse("1.f"), Ok((Number::Float(1.0), "f")));
    }

    #[test]
    fn malformed_numbers() {
        for text in ["0x", "0x1.8", "09", "1e", "1e+", "18446744073709551616"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn escapes() {
        assert_eq!(unquote(r#""a\n\"\x41\101\\""#), "a\n\"AA\\");
    }
}
