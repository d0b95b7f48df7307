/**
 * Acting on results, as the peer's file sets it. A queued output takes results or announcements in
 * turn; a list shows the keys that have not expired.
 */
@NullMarked
package org.sepia.results.internal.outputs;

import org.jspecify.annotations.NullMarked;
