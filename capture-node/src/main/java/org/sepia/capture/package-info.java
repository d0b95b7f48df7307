/**
 * Traffic and tables in, records out. Nothing here knows of shares or protocols. Start at {@code
 * org.sepia.capture.source.Source}; every reader reports trouble as a {@link
 * org.sepia.capture.BadInputException}.
 */
@NullMarked
package org.sepia.capture;

import org.jspecify.annotations.NullMarked;
