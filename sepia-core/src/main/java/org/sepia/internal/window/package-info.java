/**
 * One window of a job, without the network: the layout of a submission, its verification, and the
 * privacy peers' run.
 */
@NullMarked
package org.sepia.internal.window;

import org.jspecify.annotations.NullMarked;
