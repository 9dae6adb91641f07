//! Shares the chunks of a pass among threads. No chunk reads what another writes in the same pass.

use super::chunk::{CHUNK, Chunk};

/// Waking threads costs more than they save for fewer chunks.
#[cfg(feature = "parallel")]
const LEAST_CHUNKS: usize = 4;

/// Calls `work` with the place of each chunk's first agent, its memory, and its parts of three lists.
pub(super) fn for_each_chunk<A: Send, B: Send, C: Send>(
    chunks: &mut [Chunk],
    (a, b, c): (&mut [A], &mut [B], &mut [C]),
    work: impl Fn(usize, &mut Chunk, (&mut [A], &mut [B], &mut [C])) + Sync,
) {
    #[cfg(feature = "parallel")]
    if chunks.len() >= LEAST_CHUNKS && rayon::current_num_threads() > 1 {
        use rayon::prelude::*;
        let parts = (
            chunks,
            a.par_chunks_mut(CHUNK),
            b.par_chunks_mut(CHUNK),
            c.par_chunks_mut(CHUNK),
        );
        return parts
            .into_par_iter()
            .enumerate()
            .for_each(|(number, (chunk, a, b, c))| work(number * CHUNK, chunk, (a, b, c)));
    }
    let parts = a
        .chunks_mut(CHUNK)
        .zip(b.chunks_mut(CHUNK))
        .zip(c.chunks_mut(CHUNK));
    for (number, (chunk, ((a, b), c))) in chunks.iter_mut().zip(parts).enumerate() {
        work(number * CHUNK, chunk, (a, b, c));
    }
}

/// Runs several passes from one of the pool's threads, so that the pool is woken only once.
pub(super) fn in_pool(chunks: usize, passes: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    if chunks >= LEAST_CHUNKS && rayon::current_num_threads() > 1 {
        return rayon::scope(|_| passes());
    }
    let _ = chunks;
    passes();
}
