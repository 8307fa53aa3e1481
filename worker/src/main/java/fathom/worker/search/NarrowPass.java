package fathom.worker.search;

import fathom.model.Coverage;
import java.util.List;

/**
 * How far {@link NarrowLevels} has come. The level that it has reached may be expanded in part or
 * in whole, and the next slice reports that.
 *
 * @param levels the sizes of the levels before the one that it has reached, which may be none
 * @param generated how many successors those had
 * @param coverage what was counted in those
 * @param added how many states have joined the visited set
 * @param states the size of the level that it has reached
 * @param candidates how many candidates that level had
 */
public record NarrowPass(
    List<Long> levels,
    long generated,
    Coverage coverage,
    long added,
    long states,
    long candidates) {}
