package org.sepia.results.internal.report;

import java.util.List;

/**
 * What a page holds, and what a live one fetches to stay up to date.
 *
 * @param script the hash of the script that can read it. A page with another reloads itself.
 * @param columns see {@link Charts}
 */
record PageContent(String script, PageData report, List<byte[]> columns) {}
