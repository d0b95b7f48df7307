package org.sepia.privacypeer.internal.agreement;

import java.util.List;

/**
 * What a privacy peer's own run of an active verification found, with its shares on disk.
 *
 * @param repaired the shares that it has from a repair, each as a job's name, a slash and an input
 *     peer's
 */
public record Admitted(Ledger.Verdict verdict, List<String> repaired) {}
