/**
 * Traffic and tables in, records out. Nothing here knows of shares or protocols. Start at {@code
 * org.sepia.capture.internal.source.Source}; every reader reports trouble as a {@link
 * org.sepia.capture.internal.BadInputException}.
 */
@NullMarked
package org.sepia.capture.internal;

import org.jspecify.annotations.NullMarked;
