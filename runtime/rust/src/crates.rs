//! Calls of third-party crates, for `extern rust fun`.

use std::borrow::Cow;
use std::fmt::Display;
use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

use crate::fault::{fault, Fault, OrRaise, Panic, Site};
use crate::{console, List, Str, Value};

/// As for an exception of Java's.
const FOREIGN: i64 = 7;

/// Calls a crate's function. Its `Err`, and its own panic, are Mochi panics.
pub fn call<T, R: Returned<T>>(site: Site, function: impl FnOnce() -> R) -> T {
    // It may print too.
    console::flush();
    match catch_unwind(AssertUnwindSafe(function)) {
        Ok(result) => result.convert().or_raise(site),
        Err(payload) if payload.is::<Panic>() => resume_unwind(payload),
        Err(payload) => {
            let said = payload.downcast_ref::<String>().map(String::as_str);
            let said = said.or_else(|| payload.downcast_ref().copied()).unwrap_or("no message");
            Fault::new(FOREIGN, format!("the crate panicked: {said}")).raise(site)
        }
    }
}

/// An `int` as the whole number that a parameter is.
pub fn whole<T: TryFrom<i64>>(number: i64, site: Site) -> T {
    let name = std::any::type_name::<T>();
    T::try_from(number).unwrap_or_else(|_| fault!(OVERFLOW, "{number} is no {name}").raise(site))
}

/// A `list<int>` as bytes.
pub fn bytes(numbers: &List<i64>, site: Site) -> Vec<u8> {
    numbers.iter().map(|number| whole(number, site)).collect()
}

/// What a crate's function may give for the Mochi type `T`.
#[diagnostic::on_unimplemented(message = "it gives `{Self}`, which cannot be the declared result")]
pub trait Returned<T> {
    /// The same value, unless it is an error or does not fit.
    fn convert(self) -> Result<T, Fault>;
}

macro_rules! returned {
    ($mochi:ty: $($rust:ty),+ => $convert:expr) => {$(
        impl Returned<$mochi> for $rust {
            fn convert(self) -> Result<$mochi, Fault> {
                $convert(self)
            }
        }
    )+};
}

fn int<T: TryInto<i64> + Display + Copy>(number: T) -> Result<i64, Fault> {
    number.try_into().map_err(|_| fault!(OVERFLOW, "{number} does not fit an int"))
}

fn text(text: impl Display) -> Result<Str, Fault> {
    Ok(text.to_string().into())
}

returned!(i64: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => int);
returned!(f64: f32 => |number| Ok(f64::from(number)));
returned!(f64: f64 => Ok);
returned!(bool: bool => Ok);
returned!((): () => Ok);
returned!(Str: String, &str, Box<str>, Cow<'_, str>, char => text);

impl<T, R: Returned<T>, E: Display> Returned<T> for Result<R, E> {
    fn convert(self) -> Result<T, Fault> {
        self.map_err(|error| Fault::new(FOREIGN, error.to_string()))?.convert()
    }
}

impl<T, R: Returned<T>> Returned<Option<T>> for Option<R> {
    fn convert(self) -> Result<Option<T>, Fault> {
        self.map(R::convert).transpose()
    }
}

impl<T: Value, R: Returned<T>> Returned<List<T>> for Vec<R> {
    fn convert(self) -> Result<List<T>, Fault> {
        self.into_iter().map(R::convert).collect()
    }
}

impl<T: Value, R: Returned<T>, const N: usize> Returned<List<T>> for [R; N] {
    fn convert(self) -> Result<List<T>, Fault> {
        Vec::from(self).convert()
    }
}
