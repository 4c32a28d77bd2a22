//! Vector instructions, chosen at run time. No other module names an instruction set.

mod vector;

use std::sync::LazyLock;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use pulp::{Scalar, Simd};
use std::slice::{from_mut, from_ref};

pub use vector::{AnyVector, Eight, Vector};

/// An instruction set that this machine has.
///
/// The default is the widest, or the one that the environment variable
/// `CLUST_SIMD` names (`avx512`, `avx2`, `neon` or `scalar`) if the machine has it.
#[derive(Clone, Copy)]
pub struct Level(Token);

#[derive(Clone, Copy)]
enum Token {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
}

impl Level {
    /// Every level of this machine, widest first.
    pub fn available() -> Vec<Self> {
        let tokens = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Token::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Token::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Token::Neon),
            Some(Token::Scalar),
        ];
        tokens.into_iter().flatten().map(Self).collect()
    }

    /// The name that `CLUST_SIMD` knows this level by.
    pub fn name(self) -> &'static str {
        match self.0 {
            Token::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => "neon",
        }
    }

    /// Compiles `job` once for each level and runs this one's copy.
    ///
    /// Plain loops over slices and arrays become vector code, provided that
    /// the closure and all it calls are `#[inline(always)]`.
    #[inline]
    pub fn vectorize<R>(self, job: impl FnOnce() -> R) -> R {
        struct Plain<F>(F);
        impl<R, F: FnOnce() -> R> Kernel for Plain<F> {
            type Output = R;
            #[inline(always)]
            fn run<S: Lanes>(self, _: S) -> R {
                (self.0)()
            }
        }
        self.dispatch(Plain(job))
    }

    /// Runs a kernel that is written on explicit vectors.
    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let (Token::Avx512(simd), Some(vnni)) = (self.0, x86::Vnni::try_new()) {
            return vnni.vectorize(
                #[inline(always)]
                move || kernel.run(simd),
            );
        }
        self.dispatch(kernel)
    }

    #[inline]
    fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        #[inline(always)]
        fn enable<S: Lanes, K: Kernel>(simd: S, kernel: K) -> K::Output {
            Simd::vectorize(
                simd,
                #[inline(always)]
                move || kernel.run(simd),
            )
        }
        match self.0 {
            Token::Scalar => enable(Scalar::new(), kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => enable(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => enable(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => enable(simd, kernel),
        }
    }

    /// Whether 16-bit products run faster here than `f32` ones.
    pub(crate) fn has_fast_pairs(self) -> bool {
        cfg!(target_arch = "x86_64") && !matches!(self.0, Token::Scalar)
    }
}

impl Default for Level {
    fn default() -> Self {
        static CHOSEN: LazyLock<Level> = LazyLock::new(|| {
            let levels = Level::available();
            let wanted = std::env::var("CLUST_SIMD").unwrap_or_default();
            *levels.iter().find(|level| level.name() == wanted).unwrap_or(&levels[0])
        });
        *CHOSEN
    }
}

impl std::fmt::Debug for Level {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Unlike `f64::min`, which looks for NaN, this is one instruction.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Asks for the memory of `values`, or the start of a long run, ahead of its use.
#[inline(always)]
pub fn prefetch<T>(values: &[T]) {
    let (start, len) = (values.as_ptr().cast::<u8>(), size_of_val(values).min(4096));
    for offset in (0..len).step_by(64) {
        prefetch_at(start.wrapping_add(offset));
    }
    prefetch_at(start.wrapping_add(len).wrapping_sub(1));
}

/// Asks for one cache line. Any address will do.
#[inline(always)]
pub(crate) fn prefetch_at(address: *const u8) {
    // Every x86-64 has SSE, so this check compiles away.
    #[cfg(target_arch = "x86_64")]
    if let Some(sse) = pulp::core_arch::x86::Sse::try_new() {
        sse._mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Code written once for any vector width. `run` must be `#[inline(always)]`.
pub(crate) trait Kernel {
    type Output;
    fn run<S: Lanes>(self, simd: S) -> Self::Output;
}

/// pulp's portable operations, and the few that it has only per instruction set.
pub(crate) trait Lanes: Simd {
    /// Adds to each lane of `sum` the dot product of the two `i16` in that lane of `a` and `b`.
    #[inline(always)]
    fn add_pair_products(self, mut sum: Self::u32s, a: Self::u32s, b: Self::u32s) -> Self::u32s {
        let a: &[[i16; 2]] = cast_slice(from_ref(&a));
        let b: &[[i16; 2]] = cast_slice(from_ref(&b));
        for ((sum, a), b) in cast_slice_mut::<_, i32>(from_mut(&mut sum)).iter_mut().zip(a).zip(b) {
            let product = |half: usize| i32::from(a[half]) * i32::from(b[half]);
            *sum = sum.wrapping_add(product(0)).wrapping_add(product(1));
        }
        sum
    }

    /// Converts lanes that hold signed integers.
    #[inline(always)]
    fn signed_to_f32s(self, integers: Self::u32s) -> Self::f32s {
        let mut floats = Self::f32s::zeroed();
        let lanes = cast_slice_mut::<_, f32>(from_mut(&mut floats));
        for (float, &integer) in lanes.iter_mut().zip(cast_slice::<_, i32>(from_ref(&integers))) {
            *float = integer as f32;
        }
        floats
    }

    /// Swaps the rows and columns of a square.
    #[inline(always)]
    fn transpose(self, square: [[u32; 16]; 16]) -> [[u32; 16]; 16] {
        let mut turned = [[0; 16]; 16];
        for (row, words) in square.iter().enumerate() {
            turned.iter_mut().zip(words).for_each(|(column, &word)| column[row] = word);
        }
        turned
    }

    /// Sets bit i if lane i of `a` is at most that of `b`.
    #[inline(always)]
    fn at_most_bits(self, a: Self::f32s, b: Self::f32s) -> u64 {
        let lanes = cast_slice::<_, f32>(from_ref(&a)).iter().zip(cast_slice(from_ref(&b)));
        lanes.enumerate().fold(0, |bits, (lane, (a, b))| bits | u64::from(a <= b) << lane)
    }

    /// As [`Self::at_most_bits`], in double precision.
    #[inline(always)]
    fn doubles_at_most_bits(self, a: Self::f64s, b: Self::f64s) -> u64 {
        let lanes = cast_slice::<_, f64>(from_ref(&a)).iter().zip(cast_slice(from_ref(&b)));
        lanes.enumerate().fold(0, |bits, (lane, (a, b))| bits | u64::from(a <= b) << lane)
    }
}

impl Lanes for Scalar {}

#[cfg(target_arch = "aarch64")]
impl Lanes for pulp::aarch64::Neon {}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use pulp::x86::{V3, V4};
    use pulp::{Simd, cast};

    pulp::simd_type! {
        /// With these enabled, the compiler fuses a pair product and its addition.
        pub(super) struct Vnni {
            popcnt: "popcnt",
            bmi1: "bmi1",
            bmi2: "bmi2",
            lzcnt: "lzcnt",
            avx512bw: "avx512bw",
            avx512cd: "avx512cd",
            avx512dq: "avx512dq",
            avx512vl: "avx512vl",
            avx512vnni: "avx512vnni",
        }
    }

    impl super::Lanes for V3 {
        #[inline(always)]
        fn add_pair_products(self, sum: Self::u32s, a: Self::u32s, b: Self::u32s) -> Self::u32s {
            self.add_u32s(sum, cast(self.avx2._mm256_madd_epi16(cast(a), cast(b))))
        }

        #[inline(always)]
        fn signed_to_f32s(self, integers: Self::u32s) -> Self::f32s {
            cast(self.avx._mm256_cvtepi32_ps(cast(integers)))
        }

        #[inline(always)]
        fn transpose(self, square: [[u32; 16]; 16]) -> [[u32; 16]; 16] {
            let (avx, halves): (_, [[std::arch::x86_64::__m256; 2]; 16]) = (self.avx, cast(square));
            let mut turned = halves;
            for (top, side) in [(0, 0), (0, 1), (8, 0), (8, 1)] {
                let mut rows = [halves[0][0]; 8];
                for row in 0..8 {
                    rows[row] = halves[top + row][side];
                }
                // Two perfect shuffles transpose the squares of 4, which then change places.
                for _ in 0..2 {
                    let before = rows;
                    for row in [0, 1, 4, 5] {
                        let (a, b, to) = (before[row], before[row + 2], row + row % 4);
                        rows[to] = avx._mm256_unpacklo_ps(a, b);
                        rows[to + 1] = avx._mm256_unpackhi_ps(a, b);
                    }
                }
                for row in 0..4 {
                    let (a, b) = (rows[row], rows[row + 4]);
                    turned[8 * side + row][top / 8] = avx._mm256_permute2f128_ps::<0x20>(a, b);
                    turned[8 * side + row + 4][top / 8] = avx._mm256_permute2f128_ps::<0x31>(a, b);
                }
            }
            cast(turned)
        }

        #[inline(always)]
        fn at_most_bits(self, a: Self::f32s, b: Self::f32s) -> u64 {
            self.avx._mm256_movemask_ps(cast(self.less_than_or_equal_f32s(a, b))) as u64
        }

        #[inline(always)]
        fn doubles_at_most_bits(self, a: Self::f64s, b: Self::f64s) -> u64 {
            self.avx._mm256_movemask_pd(cast(self.less_than_or_equal_f64s(a, b))) as u64
        }
    }

    impl super::Lanes for V4 {
        #[inline(always)]
        fn add_pair_products(self, sum: Self::u32s, a: Self::u32s, b: Self::u32s) -> Self::u32s {
            self.add_u32s(sum, cast(self.avx512bw._mm512_madd_epi16(cast(a), cast(b))))
        }

        #[inline(always)]
        fn signed_to_f32s(self, integers: Self::u32s) -> Self::f32s {
            cast(self.avx512f._mm512_cvtepi32_ps(cast(integers)))
        }

        #[inline(always)]
        fn transpose(self, square: [[u32; 16]; 16]) -> [[u32; 16]; 16] {
            const LOW: [u32; 16] = [0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23];
            let (low, high) = (cast(LOW), cast(self.add_u32s(cast(LOW), self.splat_u32s(8))));
            // Four perfect shuffles of the two halves transpose a square of 2^4.
            let mut rows: [std::arch::x86_64::__m512i; 16] = cast(square);
            for _ in 0..4 {
                let before = rows;
                for row in 0..8 {
                    let (a, b) = (before[row], before[row + 8]);
                    rows[2 * row] = self.avx512f._mm512_permutex2var_epi32(a, low, b);
                    rows[2 * row + 1] = self.avx512f._mm512_permutex2var_epi32(a, high, b);
                }
            }
            cast(rows)
        }

        #[inline(always)]
        fn at_most_bits(self, a: Self::f32s, b: Self::f32s) -> u64 {
            u64::from(self.less_than_or_equal_f32s(a, b).0)
        }

        #[inline(always)]
        fn doubles_at_most_bits(self, a: Self::f64s, b: Self::f64s) -> u64 {
            u64::from(self.less_than_or_equal_f64s(a, b).0)
        }
    }
}
