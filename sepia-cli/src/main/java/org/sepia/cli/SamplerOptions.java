package org.sepia.cli;

import com.google.common.base.Ticker;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.sampling.AdaptiveSampler;
import org.sepia.capture.internal.sampling.BloomSampler;
import org.sepia.capture.internal.sampling.PacketSampler;
import org.sepia.capture.internal.sampling.PcapBuffer;
import org.sepia.capture.internal.sampling.PcapDestination;
import org.sepia.capture.internal.sampling.Sampling;
import picocli.CommandLine.Option;

/** How {@code sepia sample} chooses packets, and in how much memory. */
final class SamplerOptions {
  private static final int MOST_BYTES = 2_000_000_000;

  @Option(
      names = "--bytes",
      paramLabel = "N",
      description =
          "The payload to pass on of each TCP connection (default: 10000); with --adaptive, the"
              + " least to pass on of each flow (default: 2000).")
  @Nullable Integer bytes;

  @Option(
      names = "--adaptive",
      description = "Sample all IP flows, and of each as much as the output's reader can take.")
  boolean adaptive;

  @Option(
      names = "--max-bytes",
      paramLabel = "N",
      description = "With --adaptive, the most to pass on of each flow (default: 20000000).")
  @Nullable Integer maxBytes;

  @Option(
      names = "--entries",
      paramLabel = "M",
      description = "The size of each output's filters or table, 24 bytes each (default: 1000000).")
  int entries = 1_000_000;

  @Option(
      names = "--buffer",
      paramLabel = "MIB",
      description = "The size of each output's buffer (default: 64).")
  int bufferMebibytes = 64;

  @Option(
      names = "--seed",
      paramLabel = "S",
      description = "Seeds the hashes, to make a run repeatable (default: random).")
  @Nullable Long seed;

  void check() throws BadInputException {
    OptionRange.check("--bytes", bytes, 1, MOST_BYTES);
    OptionRange.check("--max-bytes", maxBytes, least(), MOST_BYTES);
    OptionRange.check("--entries", entries, 8, 100_000_000);
    OptionRange.check("--buffer", bufferMebibytes, 1, 2000);
    if (maxBytes != null && !adaptive) {
      throw new BadInputException(
          "Option --max-bytes", "a fixed limit has no maximum", "add --adaptive, or use --bytes");
    }
  }

  Sampling open(List<PcapDestination> destinations, boolean waits) {
    return new Sampling(destinations, bufferMebibytes << 20, this::sampler, waits);
  }

  private PacketSampler sampler(PcapBuffer buffer) {
    long key = seed == null ? new SecureRandom().nextLong() : seed;
    if (!adaptive) {
      return new BloomSampler(least(), entries, key);
    }
    int greatest = Objects.requireNonNullElse(maxBytes, Math.max(least(), 20_000_000));
    return new AdaptiveSampler(least(), greatest, entries, key, buffer, Ticker.systemTicker());
  }

  private int least() {
    return Objects.requireNonNullElse(bytes, adaptive ? 2000 : 10_000);
  }
}
