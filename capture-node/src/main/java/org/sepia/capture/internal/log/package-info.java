/**
 * Flows and alerts written as text: nfdump's CSV and JSON, and the logs of Suricata, Snort and
 * Zeek. A splitter cuts the bytes into entries, and a parser makes a record of each. An entry that
 * cannot be read is skipped and counted.
 */
@NullMarked
package org.sepia.capture.internal.log;

import org.jspecify.annotations.NullMarked;
