package org.sepia.capture.internal.classify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.sepia.capture.internal.BadInputException;

/** A model as one line of JSON. Equal training gives equal bytes, and so an equal hash. */
public final class ModelFile {
  private static final String FORMAT = "sepia-model";
  private static final int VERSION = 1;
  private static final int MOST_ENTRIES = Model.MOST_LABELS * LabelledFlows.KINDS;
  private static final int LARGEST_FILE = 1 << 20;
  private static final String RETRAIN = "copy it again, or make one with 'sepia classify train'";

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  private record Content(
      String format, int version, int heldOutPercent, List<Application> applications) {}

  private ModelFile() {}

  public static Model read(Path file) throws BadInputException {
    try (InputStream in = Files.newInputStream(file)) {
      return parse(file.toString(), in.readNBytes(LARGEST_FILE + 1));
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    }
  }

  /** Messages call the bytes {@code name}. */
  public static Model parse(String name, byte[] bytes) throws BadInputException {
    if (bytes.length > LARGEST_FILE) {
      throw new BadInputException(name, "this is larger than a model's limit of 1 MiB", RETRAIN);
    }
    Content content;
    try {
      JsonNode tree = JSON.readTree(bytes);
      if (!FORMAT.equals(tree.path("format").textValue())) {
        throw new BadInputException(name, "this is not a model", RETRAIN);
      }
      if (tree.path("version").intValue() != VERSION) {
        throw new BadInputException(
            name, "this model's version is not " + VERSION, "upgrade SEPIA, or train it again");
      }
      content = JSON.treeToValue(tree, Content.class);
    } catch (IOException e) {
      throw new BadInputException(name, "this is not a model, or a damaged one", RETRAIN);
    }
    check(name, content);
    String hash = Hashing.sha256().hashBytes(bytes).toString();
    return new Model(hash, content.heldOutPercent(), content.applications());
  }

  private static void check(String name, Content content) throws BadInputException {
    int count = content.applications().size();
    if (count < 1 || count > MOST_ENTRIES) {
      throw new BadInputException(
          name, "a model has 1 to " + MOST_ENTRIES + " entries, not " + count, RETRAIN);
    }
    if (content.heldOutPercent() < 0 || content.heldOutPercent() > LabelledFlows.MOST_HELD_OUT) {
      throw new BadInputException(name, "held_out_percent is out of range", RETRAIN);
    }

    for (Application application : content.applications()) {
      String label = application.label();
      if (!Model.isLabel(label) || !application.isValid()) {
        throw new BadInputException(
            name, "the application " + BadInputException.quote(label) + " is damaged", RETRAIN);
      }
    }
  }

  static byte[] write(int heldOutPercent, List<Application> applications) {
    Content content = new Content(FORMAT, VERSION, heldOutPercent, applications);
    return (JSON.valueToTree(content) + "\n").getBytes(UTF_8);
  }
}
