//! The one inner loop of the forward pass and both gradients: a small matrix product held in registers.

use fearless_simd::prelude::*;

pub(super) const WIDEST_VECTOR: usize = 16;
/// Twelve sums fill the 16 registers of AVX2 with room for the operands, and match the pitch classes.
pub(super) const TALLEST_TILE: usize = 12;

/// `sums[row][lane] += Σ scalars[row * row_step + i * depth_step] * vectors[i * lanes + lane]`
/// for `i` below `depth`, summed over pairs of `(scalars, vectors)`.
#[derive(Clone, Copy)]
pub(super) struct Product {
    pub depth: usize,
    /// A multiple of [`WIDEST_VECTOR`].
    pub lanes: usize,
    /// The lanes that matter. Whole vectors past them are skipped.
    pub used: usize,
    /// The step of the scalars along whichever of the two axes is not contiguous.
    pub step: usize,
}

impl Product {
    /// Adds to `sums`, whose rows are a multiple of [`TALLEST_TILE`]. The scalars are contiguous along
    /// the rows if `TRANSPOSED`, and along the depth otherwise.
    #[inline(always)]
    pub fn add_to<S: Simd, const TRANSPOSED: bool>(
        self,
        simd: S,
        terms: &[(&[f32], &[f32])],
        sums: &mut [f32],
    ) {
        let vector = S::f32s::LEN;
        let rows = sums.len() / self.lanes;
        let used = self.used.next_multiple_of(vector);
        let paired = used / (2 * vector) * (2 * vector);
        for lane in (0..paired).step_by(2 * vector) {
            for row in (0..rows).step_by(TALLEST_TILE / 2) {
                self.tile::<S, TRANSPOSED, { TALLEST_TILE / 2 }, 2>(simd, terms, sums, row, lane);
            }
        }
        if paired < used {
            for row in (0..rows).step_by(TALLEST_TILE) {
                self.tile::<S, TRANSPOSED, TALLEST_TILE, 1>(simd, terms, sums, row, paired);
            }
        }
    }

    #[inline(always)]
    #[allow(
        clippy::needless_range_loop,
        reason = "constant ranges unroll into registers"
    )]
    fn tile<S: Simd, const TRANSPOSED: bool, const ROWS: usize, const VECTORS: usize>(
        self,
        simd: S,
        terms: &[(&[f32], &[f32])],
        sums: &mut [f32],
        first_row: usize,
        first_lane: usize,
    ) {
        let len = S::f32s::LEN;
        let place =
            |row: usize, vector: usize| (first_row + row) * self.lanes + first_lane + vector * len;
        let zeros = [S::f32s::splat(simd, 0.0); VECTORS];
        let mut tile = [zeros; ROWS];

        for &(scalars, vectors) in terms {
            let mut runs = [scalars; ROWS];
            if !TRANSPOSED {
                for row in 0..ROWS {
                    runs[row] = &scalars[(first_row + row) * self.step..][..self.depth];
                }
            }
            for (i, source) in (0..self.depth).zip(vectors.chunks_exact(self.lanes)) {
                let source = &source[first_lane..first_lane + VECTORS * len];
                let mut factors = zeros;
                for vector in 0..VECTORS {
                    factors[vector] = S::f32s::from_slice(simd, &source[vector * len..][..len]);
                }
                let start = i * self.step + first_row;
                for row in 0..ROWS {
                    let scalar = if TRANSPOSED {
                        scalars[start..start + ROWS][row]
                    } else {
                        runs[row][i]
                    };
                    for vector in 0..VECTORS {
                        tile[row][vector] = factors[vector].mul_add(scalar, tile[row][vector]);
                    }
                }
            }
        }

        for row in 0..ROWS {
            for vector in 0..VECTORS {
                let slot = &mut sums[place(row, vector)..][..len];
                (S::f32s::from_slice(simd, slot) + tile[row][vector]).store_slice(slot);
            }
        }
    }
}
