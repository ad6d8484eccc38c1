//! What only the standard library calls. The compiler's `ir/intrinsics.py` says what each gives.

use crate::any::{Any, View};
use crate::list::List;
use crate::text::Str;
use crate::value::Value;
use crate::{Duration, Time};

pub use crate::data::{json_events, yaml_events};
pub use crate::files::{read_text, write_text};
#[cfg(feature = "fetch")]
pub use crate::http::exchange;

pub fn kind(value: &Any) -> Str {
    Str::from(match (value, value.view()) {
        (Any::None, _) => "none",
        (Any::Str(_), _) => "string",
        (Any::Int(_), _) => "int",
        (Any::Float(_), _) => "float",
        (Any::Bool(_), _) => "bool",
        (_, View::List(_) | View::Set(_)) => "list",
        (_, View::Map(_)) => "map",
        (_, View::Record(_, Some(_))) => "variant",
        (_, View::Record(..)) => "record",
        (_, View::Function(_) | View::Handle(..)) => "opaque",
        #[cfg(feature = "bigint")]
        (_, View::BigInt(_)) => "bigint",
        _ => "text",
    })
}

pub fn name(value: &Any) -> Str {
    value.view().name().into()
}

pub fn fields(value: &Any) -> List<Str> {
    let labels =
        if let View::Record(record, _) = value.view() { record.shape().labels } else { &[] };
    labels.iter().copied().map(Str::from).collect()
}

pub fn parsed(text: &Str, kind: &str) -> Any {
    fn read<T: Value>(text: &Str) -> Any {
        Any::Str(text.clone()).try_cast::<T>().map_or(Any::None, T::into_any)
    }
    match kind {
        "int" => read::<i64>(text),
        "float" => read::<f64>(text),
        "time" => read::<Time>(text),
        "duration" => read::<Duration>(text),
        #[cfg(feature = "bigint")]
        "bigint" => read::<crate::BigInt>(text),
        #[cfg(feature = "bigint")]
        "bigrat" => read::<crate::BigRat>(text),
        _ => Any::None,
    }
}

pub fn from_utf8(bytes: &List<i64>) -> Str {
    let narrow: Vec<u8> = bytes.iter().map(|byte| byte as u8).collect();
    String::from_utf8_lossy(&narrow).into_owned().into()
}

#[cfg(not(feature = "fetch"))]
pub fn exchange(
    _: &str,
    _: &str,
    _: &crate::Map<Str, Str>,
    _: &Option<Str>,
    _: f64,
) -> crate::Map<Str, Any> {
    let problem = Any::Str("the runtime was built without the feature `fetch`".into());
    [(Str::from("problem"), problem)].into_iter().collect()
}
