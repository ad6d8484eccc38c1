//! Makes Mochi values of a program's enums.

/// Makes an enum a [`Value`](crate::Value).
///
/// Each variant holds nothing, or a [`Record`](crate::Record), perhaps in a [`Ref`](crate::Ref).
/// After its name come those of the flags of a `Value` that hold.
///
/// ```
/// use mochi_runtime::prelude::*;
///
/// enum Shape {
///     Dot,
///     Square(Square),
/// }
/// mochi_runtime::union!(Shape "Shape" { 0 Dot "Dot" } { 1 Square });
///
/// struct Square {
///     side: f64,
/// }
/// mochi_runtime::record!(plain Square "Square" { side "side" });
///
/// assert!(Shape::Dot.compare(&Shape::Square(Square { side: 1.0 })).is_lt());
/// ```
#[macro_export]
macro_rules! union {
    ($type:ident $name:literal $($flag:ident)*
        { $($empty_rank:literal $empty:ident $label:literal),* $(,)? }
        { $($rank:literal $variant:ident),* $(,)? }
    ) => {
        impl ::core::clone::Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                if !::core::mem::needs_drop::<Self>() {
                    // SAFETY: it counts no reference, so its bits are all that there is to it.
                    return unsafe { ::core::ptr::read(self) };
                }
                match self {
                    $(Self::$empty => Self::$empty,)*
                    $(Self::$variant(__it) => Self::$variant($crate::support::share(__it)),)*
                }
            }
        }

        impl ::core::cmp::PartialEq for $type {
            #[inline]
            fn eq(&self, __other: &Self) -> bool {
                match self {
                    $(Self::$empty => matches!(__other, Self::$empty),)*
                    $(Self::$variant(__it) => matches!(__other, Self::$variant(__its) if __it == __its),)*
                }
            }
        }

        impl ::core::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&$crate::Value::into_any(self.clone()), __out)
            }
        }

        // SAFETY: cloning only clones a `Value`, and that is what is traced.
        unsafe impl $crate::Value for $type {
            const TYPE: $crate::support::Description = $crate::support::Description {
                size: [$($empty_rank,)* $($rank,)*].len(),
                part: |__rank| $crate::Type(match __rank {
                    $($empty_rank => const {
                        &$crate::support::Description::variant($empty_rank, $label, |_| {
                            $crate::Value::into_any($type::$empty)
                        })
                    },)*
                    $($rank => const {
                        &$crate::support::Description::variant_of($rank, $type::$variant, |__fields| {
                            let __it = $crate::support::RecordValue::from_fields(__fields);
                            $crate::Value::into_any($type::$variant(__it))
                        })
                    },)*
                    _ => ::core::unreachable!(),
                }),
                ..$crate::support::Description::new::<Self>($crate::support::Kind::Union, $name)
            };
            $(const $flag: bool = true;)*

            #[inline]
            fn compare(&self, __other: &Self) -> ::core::cmp::Ordering {
                $(if let (Self::$variant(__it), Self::$variant(__its)) = (self, __other) {
                    return $crate::Value::compare(__it, __its);
                })*
                let __rank = |__it: &Self| match __it {
                    $(Self::$empty => $empty_rank,)*
                    $(Self::$variant(_) => $rank,)*
                };
                u32::cmp(&__rank(self), &__rank(__other))
            }

            #[inline]
            fn hash_code(&self) -> u64 {
                match self {
                    $(Self::$empty => $empty_rank,)*
                    $(Self::$variant(__it) => $crate::support::mix($rank, $crate::Value::hash_code(__it)),)*
                }
            }

            #[inline]
            fn type_of(&self) -> $crate::Type {
                $crate::Type::of::<Self>().part(match self {
                    $(Self::$empty => $empty_rank,)*
                    $(Self::$variant(_) => $rank,)*
                })
            }

            #[inline]
            fn view(&self) -> $crate::support::View<'_> {
                match self {
                    $(Self::$empty => $crate::support::View::Whole,)*
                    $(Self::$variant(__it) => $crate::Value::view(__it),)*
                }
            }

            #[inline]
            fn trace<'a>(&'a self, __tracer: &mut $crate::support::Tracer<'a>) {
                match self {
                    $(Self::$empty => {})*
                    $(Self::$variant(__it) => $crate::Value::trace(__it, __tracer),)*
                }
            }
        }
    };
}
