package org.sepia.results.internal.sightings;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.store.Tlp;

/**
 * One key of one job, over all the windows that revealed it.
 *
 * @param key text from other members and from outsiders
 * @param first the start of the earliest of those windows
 * @param last the end of the latest
 * @param peers the most members that reported it in one window, if the job reveals that
 * @param ours whether we reported it in any; null if we did not in those for which we know
 * @param tlp the job's marking in the latest
 * @param created the end of the window that was recorded first, which no late result changes
 * @param modified about {@code last}, and later after each change
 */
public record Sighting(
    String job,
    String key,
    Instant first,
    Instant last,
    int windows,
    @Nullable Integer peers,
    @Nullable Boolean ours,
    Tlp tlp,
    Instant created,
    Instant modified) {}
