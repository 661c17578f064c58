//! The kernel's AVX2 and AVX-512 vectors, chosen at run time.
//!
//! The vector types are private, and only the passes that [`supported`] hands out use them. So
//! their methods run only on a processor that has the instructions.
#![allow(unsafe_code)]

use super::Passes;
use super::pass::{self, Buffer, Lanes};
use super::plan::Row;
use std::arch::x86_64::*;

/// One pass, compiled for some instructions.
macro_rules! compiled {
    ($pass:expr, $features:literal) => {{
        #[target_feature(enable = $features)]
        fn run(parents: &mut Buffer, children: &mut Buffer, rows: &[Row]) {
            $pass(parents, children, rows)
        }
        // SAFETY: it is handed out only if the processor has the features.
        |parents, children, rows| unsafe { run(parents, children, rows) }
    }};
}

/// Every pass, for one vector type and its instructions.
macro_rules! passes {
    ($lanes:ty, $features:literal, $node_work:literal) => {
        Passes {
            count: compiled!(pass::run::<$lanes, false>, $features),
            list: compiled!(pass::run::<$lanes, true>, $features),
            colour: compiled!(pass::run_colour::<$lanes>, $features),
            node_work: $node_work,
        }
    };
}

/// The passes that this processor can run, the fastest last.
pub(super) fn supported() -> impl Iterator<Item = Passes> {
    let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt");
    let has_avx512 = has_avx2 && is_x86_feature_detected!("avx512f");
    let all = [
        (has_avx2, passes!(Avx2, "avx2,popcnt", 1.2)),
        (has_avx512, passes!(Avx512, "avx512f,popcnt", 0.6)),
    ];
    all.into_iter().filter_map(|(is_supported, passes)| is_supported.then_some(passes))
}

/// Defines the methods that are one instruction on two vectors.
macro_rules! lanewise {
    ($($method:ident($a:ident, $b:ident) = $instruction:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
let $a = self.0;
let $b = other.0;
            // SAFETY: the processor has the instruction, which touches no memory.
            Self(unsafe { $instruction })
        }
    )*};
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// For each set of lanes to drop, the order that brings the others to the front.
static ORDERS: Orders = {
    let mut orders = [[0; 8]; 256];
    let mut dropped = 0;
    while dropped < 256 {
        let mut lane = 0;
        let mut front = 0;
        while lane < 8 {
            if dropped >> lane & 1 == 0 {
                orders[dropped][front] = lane;
                front += 1;
            }
            lane += 1;
        }
        dropped += 1;
    }
    Orders(orders)
};

#[repr(align(32))]
struct Orders([[u32; 8]; 256]);

impl Lanes for Avx2 {
    const WIDTH: usize = 8;
    type Choice = Avx2;

    lanewise! {
        or(a, b) = _mm256_or_si256(a, b);
        without(a, b) = _mm256_andnot_si256(b, a);
        min(a, b) = _mm256_min_epu32(a, b);
        add(a, b) = _mm256_add_epi32(a, b);
        left(a, b) = _mm256_sllv_epi32(a, b);
        right(a, b) = _mm256_srlv_epi32(a, b);
    }

    #[inline(always)]
    fn splat(mask: u32) -> Self {
        // SAFETY: the processor has AVX2.
        Self(unsafe { _mm256_set1_epi32(mask as i32) })
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        // SAFETY: the processor has AVX2, and the slice is a vector long.
        Self(unsafe { _mm256_loadu_si256(from[..Self::WIDTH].as_ptr().cast()) })
    }

    #[inline(always)]
    fn nonzero(self) -> (Avx2, usize) {
        // SAFETY: the processor has AVX2.
        let zero = unsafe {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(
                self.0,
                _mm256_setzero_si256(),
            )))
        } as usize
            & 255;
        (Self::load(&ORDERS.0[zero]), Self::WIDTH - zero.count_ones() as usize)
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        // SAFETY: the processor has AVX2, and the slice is a vector long.
        unsafe { _mm256_storeu_si256(to[..Self::WIDTH].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn pack(self, order: Avx2, to: &mut [u32]) {
        // SAFETY: the processor has AVX2.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, order.0) }).store(to);
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Lanes for Avx512 {
    const WIDTH: usize = 16;
    type Choice = __mmask16;

    lanewise! {
        or(a, b) = _mm512_or_si512(a, b);
        without(a, b) = _mm512_andnot_si512(b, a);
        min(a, b) = _mm512_min_epu32(a, b);
        add(a, b) = _mm512_add_epi32(a, b);
        left(a, b) = _mm512_sllv_epi32(a, b);
        right(a, b) = _mm512_srlv_epi32(a, b);
    }

    #[inline(always)]
    fn splat(mask: u32) -> Self {
        // SAFETY: the processor has AVX-512.
        Self(unsafe { _mm512_set1_epi32(mask as i32) })
    }

    #[inline(always)]
    fn load(from: &[u32]) -> Self {
        // SAFETY: the processor has AVX-512, and the slice is a vector long.
        Self(unsafe { _mm512_loadu_si512(from[..Self::WIDTH].as_ptr().cast()) })
    }

    #[inline(always)]
    fn nonzero(self) -> (__mmask16, usize) {
        // SAFETY: the processor has AVX-512.
        let choice = unsafe { _mm512_test_epi32_mask(self.0, self.0) };
        (choice, u32::from(choice).count_ones() as usize)
    }

    #[inline(always)]
    fn store(self, to: &mut [u32]) {
        // SAFETY: the processor has AVX-512, and the slice is a vector long.
        unsafe { _mm512_storeu_si512(to[..Self::WIDTH].as_mut_ptr().cast(), self.0) }
    }

    #[inline(always)]
    fn pack(self, choice: __mmask16, to: &mut [u32]) {
        // SAFETY: the processor has AVX-512.
        Self(unsafe { _mm512_mask_compress_epi32(self.0, choice, self.0) }).store(to);
    }
}
