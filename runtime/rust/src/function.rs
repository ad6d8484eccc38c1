//! Function values.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::mem::ManuallyDrop;

use crate::any::{exact, Any, Callable, Description, Kind, Type, View};
use crate::cycles::Tracer;
use crate::fault::Site;
use crate::list::List;
use crate::shared::{Captured, Ref, Referent, ERASED_ALIGNMENT};
use crate::value::Value;

/// A Mochi `fun(A...): R`, whose arguments are the tuple `A`. It is equal only to its clones.
///
/// ```
/// use mochi_runtime::Fun;
///
/// let add = Fun::new(|(a, b): (i64, i64)| a + b);
/// assert_eq!(add.call((1, 2)), 3);
/// ```
pub struct Fun<A: 'static, R: 'static = ()>(Ref<dyn Body<A, R>>);

trait Body<A: 'static, R: 'static>: Referent {
    /// A caller that lent its own handle would have to load it again for each call.
    fn call(&self, this: ManuallyDrop<Fun<A, R>>, arguments: A) -> R;

    fn as_referent(&self) -> &dyn Referent;
}

struct Closure<H, F> {
    held: H,
    body: F,
}

impl<A: 'static, R: 'static, H: Holdings, F> Body<A, R> for Closure<H, F>
where
    F: Fn(&Fun<A, R>, &H, A) -> R + 'static,
{
    #[inline]
    fn call(&self, this: ManuallyDrop<Fun<A, R>>, arguments: A) -> R {
        (self.body)(&this, &self.held, arguments)
    }

    fn as_referent(&self) -> &dyn Referent {
        self
    }
}

// SAFETY: what `body` has captured is not traced, and so counts as owned from elsewhere.
unsafe impl<H: Holdings, F: 'static> Referent for Closure<H, F> {
    fn is_recursive(&self) -> bool {
        true
    }

    fn is_tracked(&self) -> bool {
        H::CYCLIC
    }

    fn trace_inside<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.held.trace_each(tracer);
    }
}

/// Values and shared variables, as pairs of one and the rest. No other crate can name this.
pub trait Holdings: 'static {
    const CYCLIC: bool = false;

    fn trace_each<'a>(&'a self, _: &mut Tracer<'a>) {}
}

impl Holdings for () {}

impl<T: Value, H: Holdings> Holdings for (T, H) {
    const CYCLIC: bool = T::CYCLIC || H::CYCLIC;

    fn trace_each<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.0.trace(tracer);
        self.1.trace_each(tracer);
    }
}

impl<T: Value, H: Holdings> Holdings for (Captured<T>, H) {
    const CYCLIC: bool = T::CYCLIC || H::CYCLIC;

    fn trace_each<'a>(&'a self, tracer: &mut Tracer<'a>) {
        self.0.visit(&*self.0, tracer);
        self.1.trace_each(tracer);
    }
}

impl<A, R> Fun<A, R> {
    /// A function value that runs `body`.
    #[inline]
    pub fn new<F: Fn(A) -> R + 'static>(body: F) -> Self {
        if const { align_of::<F>() > ERASED_ALIGNMENT } {
            let body = Box::new(body);
            return Self::holding((), move |_, (), arguments| body(arguments));
        }
        Self::holding((), move |_, (), arguments| body(arguments))
    }

    /// A function value whose `body` is given that value, and `held`. Unlike what a closure
    /// captures, these may lead back to the function and still be freed.
    #[inline]
    pub fn holding<H: Holdings>(held: H, body: impl Fn(&Self, &H, A) -> R + 'static) -> Self {
        Self(Ref::new(Closure { held, body }).erased::<dyn Body<A, R>>(|it| it))
    }

    /// Calls the function.
    #[inline]
    pub fn call(&self, arguments: A) -> R {
        self.0.call(ManuallyDrop::new(Self(self.0.uncounted())), arguments)
    }
}

impl<A, R> Clone for Fun<A, R> {
    #[inline]
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<A, R> core::fmt::Debug for Fun<A, R> {
    fn fmt(&self, out: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        out.write_str("<fun>")
    }
}

impl<A, R> PartialEq for Fun<A, R> {
    fn eq(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }
}

// SAFETY: cloning only counts a reference, and that is what is traced.
unsafe impl<A: Arguments, R: Value> Value for Fun<A, R> {
    const TYPE: Description = Description {
        size: A::COUNT + 1,
        part: |position| if position < A::COUNT { A::type_at(position) } else { Type::of::<R>() },
        make: |function| adapted::<A, R>(function.item(0)).into_any(),
        #[cfg(feature = "python")]
        from_host: |function| {
            let body = move |arguments: A| {
                let mut boxed = Vec::new();
                arguments.box_into(&mut boxed);
                exact(&function(boxed))
            };
            Self::new(body).into_any()
        },
        ..Description::new::<Self>(Kind::Function, "fun")
    };
    const CYCLIC: bool = true;

    fn compare(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }

    fn hash_code(&self) -> u64 {
        self.0.address() as u64
    }

    fn view(&self) -> View<'_> {
        View::Function(self)
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>) {
        if self.0.is_tracked() {
            self.0.visit(self.0.as_referent(), tracer);
        }
    }
}

fn adapted<A: Arguments, R: Value>(function: Any) -> Fun<A, R> {
    Fun::holding((function, ()), |_, (function, ()), arguments: A| {
        let mut boxed = Vec::new();
        arguments.box_into(&mut boxed);
        function.call(&boxed.into(), Site::UNKNOWN).cast(Site::UNKNOWN)
    })
}

impl<A: Arguments, R: Value> Callable for Fun<A, R> {
    fn address(&self) -> usize {
        self.0.address()
    }

    fn invoke(&self, arguments: &List<Any>) -> Any {
        self.call(A::taken_from(arguments, 0)).into_any()
    }
}

/// A tuple of up to eight [`Value`]s, or [`More`] than that.
pub trait Arguments: 'static {
    #[doc(hidden)]
    const COUNT: usize;

    #[doc(hidden)]
    fn taken_from(values: &List<Any>, start: usize) -> Self;

    #[doc(hidden)]
    fn box_into(self, values: &mut Vec<Any>);

    #[doc(hidden)]
    fn type_at(position: usize) -> Type;

    /// None unless `next` has a value of each kind in turn.
    #[doc(hidden)]
    #[cfg(feature = "python")]
    fn each_from(_next: &mut impl FnMut(Kind) -> Option<Any>) -> Option<Self>
    where
        Self: Sized,
    {
        (Self::COUNT == 0).then(|| Self::taken_from(&List::new(), 0))
    }
}

/// The arguments `A`, and then the arguments `B`.
pub struct More<A, B>(pub A, pub B);

impl<A: Arguments, B: Arguments> Arguments for More<A, B> {
    const COUNT: usize = A::COUNT + B::COUNT;

    fn taken_from(values: &List<Any>, start: usize) -> Self {
        Self(A::taken_from(values, start), B::taken_from(values, start + A::COUNT))
    }

    fn box_into(self, values: &mut Vec<Any>) {
        self.0.box_into(values);
        self.1.box_into(values);
    }

    fn type_at(position: usize) -> Type {
        position.checked_sub(A::COUNT).map_or_else(|| A::type_at(position), B::type_at)
    }
}

impl Arguments for () {
    const COUNT: usize = 0;

    fn taken_from(_: &List<Any>, _: usize) {}

    fn box_into(self, _: &mut Vec<Any>) {}

    fn type_at(_: usize) -> Type {
        Type::of::<()>()
    }
}

macro_rules! tuple {
    ($count:literal: $($position:tt $type:ident),+) => {
        impl<$($type: Value),+> Arguments for ($($type,)+) {
            const COUNT: usize = $count;

            fn taken_from(values: &List<Any>, start: usize) -> Self {
                ($(exact::<$type>(&values.item(start + $position)),)+)
            }

            fn box_into(self, values: &mut Vec<Any>) {
                $(values.push(self.$position.into_any());)+
            }

            fn type_at(position: usize) -> Type {
                [$(Type::of::<$type>()),+][position]
            }

            #[cfg(feature = "python")]
            #[inline(always)]
            fn each_from(next: &mut impl FnMut(Kind) -> Option<Any>) -> Option<Self> {
                Some(($($type::downcast(&next($type::TYPE.kind)?)?,)+))
            }
        }
    };
}

tuple!(1: 0 A);
tuple!(2: 0 A, 1 B);
tuple!(3: 0 A, 1 B, 2 C);
tuple!(4: 0 A, 1 B, 2 C, 3 D);
tuple!(5: 0 A, 1 B, 2 C, 3 D, 4 E);
tuple!(6: 0 A, 1 B, 2 C, 3 D, 4 E, 5 F);
tuple!(7: 0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G);
tuple!(8: 0 A, 1 B, 2 C, 3 D, 4 E, 5 F, 6 G, 7 H);
