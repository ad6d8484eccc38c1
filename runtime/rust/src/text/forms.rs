//! The two text forms of a value: that of `print` and that of `str`.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write};

use super::Str;
use crate::any::{Any, Fields, View};
use crate::fault::Site;
use crate::stack::check_stack;

/// A value that `print` and `str` take. Any other is boxed first.
pub trait Text {
    /// Mochi's `str`.
    fn to_str(&self) -> Str;

    /// What `print` writes.
    fn printed(&self) -> Str {
        self.to_str()
    }
}

impl Text for Str {
    #[inline]
    fn to_str(&self) -> Str {
        self.clone()
    }
}

impl Text for bool {
    fn to_str(&self) -> Str {
        Str::from(if *self { "true" } else { "false" })
    }
}

impl Text for i64 {
    fn to_str(&self) -> Str {
        let mut digits = [b'-'; 20];
        let (mut rest, mut start) = (self.unsigned_abs(), digits.len());
        loop {
            start -= 1;
            digits[start] = b'0' + (rest % 10) as u8;
            rest /= 10;
            if rest == 0 {
                return Str::copy(&digits[start - usize::from(*self < 0)..], 0);
            }
        }
    }
}

impl Text for f64 {
    fn to_str(&self) -> Str {
        // The usual case, without working out the digits twice.
        if (1e-4..1e6).contains(&self.abs()) {
            return self.to_string().into();
        }
        float(*self, -4..6, 2).into()
    }
}

impl Text for Any {
    fn to_str(&self) -> Str {
        match self {
            Self::Str(text) => text.clone(),
            Self::Int(int) => int.to_str(),
            _ => Writer::of(self, false),
        }
    }

    fn printed(&self) -> Str {
        match self.view() {
            View::List(_) | View::Set(_) | View::Map(_) | View::Record(..) => show(self),
            _ => self.to_str(),
        }
    }
}

/// The form that a value has inside a printed container, where a string is quoted.
pub fn show(value: &Any) -> Str {
    Writer::of(value, true)
}

#[doc(hidden)]
pub fn debug_record(record: &dyn Fields, out: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut writer = Writer { out: String::new(), quoted: true };
    writer.entries(View::Record(record, None));
    out.write_str(&writer.out)
}

/// The shortest digits that read back. An exponent outside `plain` is written, `width` wide.
pub(crate) fn float(value: f64, plain: core::ops::Range<i32>, width: usize) -> String {
    if !value.is_finite() {
        return (if value.is_nan() {
            "NaN"
        } else if value > 0.0 {
            "+Inf"
        } else {
            "-Inf"
        })
        .into();
    }
    let scientific = format!("{value:e}");
    let (digits, exponent) = scientific.split_once('e').expect("`{:e}` writes an exponent");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    if plain.contains(&exponent) {
        return value.to_string();
    }
    format!("{digits}e{exponent:+0width$}", width = width + 1)
}

/// The entries of a map or record under the text of their keys, by which they are sorted.
pub(crate) fn labelled(view: View<'_>, sorted: bool) -> Vec<(Str, Any)> {
    let entries = view.entries().into_iter().flatten();
    let mut entries: Vec<_> = entries.map(|(key, value)| (key.to_str(), value)).collect();
    if sorted {
        entries.sort_by(|left, right| left.0.cmp(&right.0));
    }
    entries
}

struct Writer {
    out: String,
    /// Whether this is the form of `print`.
    quoted: bool,
}

impl Writer {
    fn of(value: &Any, quoted: bool) -> Str {
        let mut writer = Self { out: String::new(), quoted };
        writer.value(value);
        writer.out.into()
    }

    fn put(&mut self, text: impl fmt::Display) {
        write!(self.out, "{text}").expect("a String takes any text");
    }

    fn pick(&mut self, for_print: &str, for_str: &str) {
        self.out += if self.quoted { for_print } else { for_str };
    }

    fn value(&mut self, value: &Any) {
        match value {
            Any::None => self.out += "nil",
            Any::Bool(bool) => self.put(bool),
            Any::Int(int) => self.put(int),
            Any::Float(float) if self.quoted && float.is_finite() => {
                self.put(float);
                self.out += if float % 1.0 == 0.0 { ".0" } else { "" };
            }
            Any::Float(float) => self.out += &float.to_str(),
            Any::Str(text) => self.string(text),
            Any::Boxed(_) => self.object(value.view()),
        }
    }

    fn object(&mut self, view: View<'_>) {
        check_stack(Site::UNKNOWN);
        match view {
            View::List(_) | View::Set(_) => self.elements(view),
            View::Scalar | View::Map(_) | View::Record(..) => self.entries(view),
            View::Function(_) => self.out += "<fun>",
            View::Handle(kind, _) => self.put(format_args!("<{kind}>")),
            View::Time(time) => self.string(&time.to_string()),
            View::Duration(duration) => self.string(&duration.to_string()),
            #[cfg(feature = "bigint")]
            View::BigInt(number) => self.put(number),
            #[cfg(feature = "bigint")]
            View::BigRat(number) => self.put(number),
        }
    }

    fn elements(&mut self, view: View<'_>) {
        self.out.push('[');
        for (position, element) in view.elements().iter().flatten().enumerate() {
            if position > 0 {
                self.pick(", ", " ");
            }
            self.value(element);
        }
        self.out.push(']');
    }

    fn entries(&mut self, view: View<'_>) {
        let mut entries = labelled(view, !view.keeps_order());
        if !view.name().is_empty() {
            let position = entries.partition_point(|(label, _)| label.as_str() < "__name");
            entries.insert(position, ("__name".into(), Any::Str(view.name().into())));
        }
        self.pick("{", "map[");
        for (position, (label, value)) in entries.iter().enumerate() {
            if position > 0 {
                self.pick(", ", " ");
            }
            self.string(label);
            self.pick(": ", ":");
            self.value(value);
        }
        self.pick("}", "]");
    }

    fn string(&mut self, text: &str) {
        if !self.quoted {
            return self.out.push_str(text);
        }
        self.out.push('"');
        for point in text.chars() {
            match "\"\\\x07\x08\x0c\n\r\t\x0b".find(point) {
                Some(at) => self.put(format_args!("\\{}", &"\"\\abfnrtv"[at..=at])),
                None if point.is_ascii_control() => {
                    self.put(format_args!("\\x{:02x}", point as u8))
                }
                None => self.out.push(point),
            }
        }
        self.out.push('"');
    }
}
