//! Eight `f64` lanes with `exp` and `ln`, on which a method writes its own fused loops.
//!
//! Every instruction set has the same eight lanes and rounds alike, so results have the same
//! bits on all of them.
//!
//! ```
//! use clust_core::simd::{Eight, Level, Vector};
//!
//! #[inline(always)]
//! fn total_exp<V: Vector>(zero: V, values: &Eight) -> f64 {
//!     zero.load(values).exp().sum()
//! }
//! let total = clust_core::with_vectors!(Level::default(), |zero| total_exp(zero, &Eight([0.0; 8])));
//! assert_eq!(total, 8.0);
//! ```

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use pulp::Simd;

use super::{Level, Token, lesser};

/// The lanes of one [`Vector`] in memory.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Eight(pub [f64; 8]);

impl Eight {
    /// The least lane. None may be NaN.
    #[inline(always)]
    pub fn least(self) -> f64 {
        let Self([a, b, c, d, e, f, g, h]) = self;
        lesser(lesser(lesser(a, e), lesser(c, g)), lesser(lesser(b, f), lesser(d, h)))
    }
}

/// Eight lanes in registers. Functions on it must be `#[inline(always)]`.
///
/// Having one shows that the machine has its instructions, so new ones are made from an old one.
pub trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Whether the registers hold 32 vectors, rather than 8 or fewer.
    const HAS_MANY_REGISTERS: bool;

    /// `value` in every lane.
    fn splat(self, value: f64) -> Self;
    /// The given lanes.
    fn load(self, lanes: &Eight) -> Self;
    /// These lanes.
    fn store(self) -> Eight;
    /// `self * factor + term`, rounded once.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The absolute value.
    fn abs(self) -> Self;
    /// `then` in the lanes where `self < limit`, and `otherwise` in the rest.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// The lesser, or `other` where `self` is NaN.
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.if_below(other, self, other)
    }

    /// The sum of the lanes.
    #[inline(always)]
    fn sum(self) -> f64 {
        let Eight([a, b, c, d, e, f, g, h]) = self.store();
        ((a + e) + (c + g)) + ((b + f) + (d + h))
    }

    /// e to a power of at most 709, to about a unit in the last place. Below -708 it is 0.
    #[inline(always)]
    fn exp(self) -> Self {
        let (lowest, zero) = (self.splat(-708.0), self.splat(0.0));
        let power = self.if_below(lowest, zero, self);
        // Adding this leaves the nearest whole number, biased as an exponent, in the low bits.
        let rounder = self.splat(1.5 * TWO_TO_52 + 1023.0);
        let rounded = power.mul_add(self.splat(LOG2_E), rounder);
        let twos = rounded - rounder;
        let rest = twos.mul_add(self.splat(-LN_2_TAIL), twos.mul_add(self.splat(-LN_2), power));
        let mut scale = rounded.store();
        for lane in &mut scale.0 {
            *lane = f64::from_bits(lane.to_bits() << 52);
        }
        self.if_below(lowest, zero, polynomial(rest, &EXP_SERIES) * self.load(&scale))
    }

    /// The logarithm of a finite number, to a few units in the last place. Below the least
    /// normal number it is minus infinity.
    #[inline(always)]
    fn ln(self) -> Self {
        const FROM: u64 = FRAC_1_SQRT_2.to_bits();
        // Splits off a power of two that leaves a number from 1/sqrt(2) to sqrt(2).
        let (mut exponent, mut rest) = (self.store(), self.store());
        for (exponent, rest) in exponent.0.iter_mut().zip(&mut rest.0) {
            let bits = rest.to_bits().wrapping_add(1.0_f64.to_bits() - FROM);
            *exponent = f64::from_bits(bits >> 52 | TWO_TO_52.to_bits());
            *rest = f64::from_bits((bits & ((1 << 52) - 1)) + FROM);
        }
        let twos = self.load(&exponent) - self.splat(TWO_TO_52 + 1023.0);
        let (rest, one) = (self.load(&rest), self.splat(1.0));
        let ratio = (rest - one) / (rest + one);
        let ln = twos.mul_add(self.splat(LN_2), ratio * polynomial(ratio * ratio, &LN_SERIES));
        self.if_below(self.splat(f64::MIN_POSITIVE), self.splat(f64::NEG_INFINITY), ln)
    }
}

const TWO_TO_52: f64 = (1_u64 << 52) as f64;
/// What `LN_2` lacks of the true value.
const LN_2_TAIL: f64 = 2.319_046_813_846_299_6e-17;

/// 1/n!, which is exact to rounding for powers up to ln(2)/2.
const EXP_SERIES: [f64; 14] = {
    let (mut series, mut n) = ([1.0; 14], 1);
    while n < series.len() {
        series[n] = series[n - 1] / n as f64;
        n += 1;
    }
    series
};

/// 2/(2n + 1): twice the series of atanh.
const LN_SERIES: [f64; 10] = {
    let (mut series, mut n) = ([0.0; 10], 0);
    while n < series.len() {
        series[n] = 2.0 / (2 * n + 1) as f64;
        n += 1;
    }
    series
};

#[inline(always)]
fn polynomial<V: Vector, const N: usize>(x: V, coefficients: &[f64; N]) -> V {
    let mut sum = x.splat(coefficients[N - 1]);
    for &coefficient in coefficients[..N - 1].iter().rev() {
        sum = sum.mul_add(x, x.splat(coefficient));
    }
    sum
}

/// Eight lanes as `N` registers of one instruction set.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, const N: usize>(S, [S::f64s; N]);

impl<S: Simd, const N: usize> Wide<S, N> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        Self(simd, [S::f64s::zeroed(); N])
    }

    /// Runs `job` with the instruction set enabled.
    #[inline(always)]
    pub fn enable<R>(self, job: impl FnOnce() -> R) -> R {
        self.0.vectorize(job)
    }
}

/// `$vector` with each register replaced by an expression of its index.
macro_rules! by_register {
    ($vector:expr, |$at:ident| $value:expr) => {{
        let mut result = $vector;
        for $at in 0..N {
            result.1[$at] = $value;
        }
        result
    }};
}

macro_rules! operators {
    ($($name:ident $method:ident $operation:ident;)*) => {$(
        impl<S: Simd, const N: usize> $name for Wide<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                by_register!(self, |at| self.0.$operation(self.1[at], other.1[at]))
            }
        }
    )*};
}

operators! { Add add add_f64s; Sub sub sub_f64s; Mul mul mul_f64s; Div div div_f64s; }

impl<S: Simd, const N: usize> Vector for Wide<S, N> {
    const HAS_MANY_REGISTERS: bool = N == 1;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self(self.0, [self.0.splat_f64s(value); N])
    }

    #[inline(always)]
    fn load(mut self, lanes: &Eight) -> Self {
        cast_slice_mut(&mut self.1).copy_from_slice(&lanes.0);
        self
    }

    #[inline(always)]
    fn store(self) -> Eight {
        let mut lanes = Eight::default();
        lanes.0.copy_from_slice(cast_slice(&self.1));
        lanes
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        by_register!(self, |at| self.0.mul_add_f64s(self.1[at], factor.1[at], term.1[at]))
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        by_register!(self, |at| self.0.sqrt_f64s(self.1[at]))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        by_register!(self, |at| self.0.abs_f64s(self.1[at]))
    }

    #[inline(always)]
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        by_register!(self, |at| {
            let is_below = self.0.less_than_f64s(self.1[at], limit.1[at]);
            self.0.select_f64s(is_below, then.1[at], otherwise.1[at])
        })
    }
}

/// The vector of zeros of any level, which [`with_vectors!`](crate::with_vectors) opens.
#[doc(hidden)]
pub enum AnyVector {
    Scalar(Wide<pulp::Scalar, 8>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Wide<pulp::x86::V3, 2>),
    #[cfg(target_arch = "x86_64")]
    Avx512(Wide<pulp::x86::V4, 1>),
    #[cfg(target_arch = "aarch64")]
    Neon(Wide<pulp::aarch64::Neon, 4>),
}

impl From<Level> for AnyVector {
    #[inline(always)]
    fn from(level: Level) -> Self {
        match level.0 {
            Token::Scalar => Self::Scalar(Wide::zero(pulp::Scalar::new())),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => Self::Avx2(Wide::zero(simd)),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => Self::Avx512(Wide::zero(simd)),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => Self::Neon(Wide::zero(simd)),
        }
    }
}

/// Evaluates an expression on a [`Level`]'s [`Vector`] of zeros, compiled once for each level.
#[macro_export]
macro_rules! with_vectors {
    ($level:expr, |$zero:ident| $body:expr) => {
        match $crate::simd::AnyVector::from($level) {
            $crate::simd::AnyVector::Scalar($zero) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::AnyVector::Avx2($zero) => $crate::with_vectors!(@enable $zero, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::AnyVector::Avx512($zero) => $crate::with_vectors!(@enable $zero, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::AnyVector::Neon($zero) => $crate::with_vectors!(@enable $zero, $body),
        }
    };
    (@enable $zero:ident, $body:expr) => {
        $zero.enable(
            #[inline(always)]
            || $body,
        )
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Both functions of `x`, which must have the same bits on every level.
    fn exp_and_ln(x: f64) -> (f64, f64) {
        let on = |level: Level| {
            crate::with_vectors!(level, |zero| {
                (zero.splat(x.min(709.0)).exp().store().0[3], zero.splat(x).ln().store().0[6])
            })
        };
        let results: Vec<_> = Level::available().into_iter().map(on).collect();
        assert!(results.iter().all(|result| *result == results[0]), "at {x}: {results:?}");
        results[0]
    }

    #[test]
    fn exp_and_ln_agree_with_libm() {
        let mut random = crate::Random::new(0);
        for case in 0..20_000 {
            let power = (2.0 * random.uniform() - 1.0) * [708.0, 1.0, 1e-9][case % 3];
            let exact = libm::exp(power);
            assert!((exp_and_ln(power).0 - exact).abs() <= 2.0 * f64::EPSILON * exact, "{power}");
            let back = libm::log(exact);
            assert!((exp_and_ln(exact).1 - back).abs() <= 3.0 * f64::EPSILON * back.abs());
        }
    }

    #[test]
    fn the_ends_are_exact() {
        assert_eq!(exp_and_ln(0.0), (1.0, f64::NEG_INFINITY));
        assert_eq!(exp_and_ln(1.0).1, 0.0);
        assert_eq!([-709.0, -1e300, f64::NEG_INFINITY].map(|x| exp_and_ln(x).0), [0.0; 3]);
    }
}
