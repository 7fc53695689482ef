package io.bloomery.cli.input;

import static io.bloomery.cli.input.Wanted.NONE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of each JSON object: of the fields that were asked for, or those that export writes. */
final class JsonRows extends RowSource {
  private static final int MAX_SCHEMAS = 8;

  private final JsonObjects objects;

  /** For ranges, the first object adds the names that no flag gave. */
  private Wanted wanted;

  private final boolean isArray;

  /** What else the text may be, if only its start said that it is JSON. */
  private final String otherReading;

  /** Most files have a few lists of names, and the fields are chosen once for each. */
  private final Map<List<String>, Schema> schemas = new HashMap<>();

  JsonRows(InputText text, Wanted wanted, @Nullable String field, boolean mayBeLines)
      throws IOException {
    super(text);
    this.wanted = wanted;
    otherReading = mayBeLines ? "; if each whole line is a key, add --format lines" : "";
    String array = field == null && text.lines.sample().stripLeading().startsWith("[") ? "" : field;
    isArray = array != null;
    List<String> sought = new ArrayList<>(keys());
    sought.add(value());
    if (wanted.isRange()) {
      BoundNames.plainWords().forEach(sought::add);
    }
    Stream.ofNullable(wanted.namedExpiry()).forEach(sought::add);
    objects = new JsonObjects(text, array, sought);
    adviceForRepeats = wanted.adviceForRepeats();
  }

  private List<String> keys() {
    return wanted.keys().isEmpty() ? List.of("key") : wanted.keys();
  }

  private String value() {
    return Objects.requireNonNullElse(wanted.value(), "value");
  }

  @Override
  @Nullable Row read() throws BadRow, IOException {
    text.lines.keepsRows = rejects != null && !isArray; // An array may be one line of any length.
    try {
      JsonFields fields = objects.next(wanted.isWholeRow() || rejects != null);
      if (fields == null
          && wanted.namedExpiry() != null
          && choices != null
          && choices.expiry() == null) {
        throw text.refusal(
            objects.line,
            "no object has '" + wanted.expires() + "'; check the name after --expires");
      }
      return fields == null ? null : toRow(fields);
    } catch (BadRow bad) {
      throw choices == null ? new BadRow(bad.problem() + otherReading) : bad;
    } finally {
      line = objects.line;
    }
  }

  private Row toRow(JsonFields fields) throws BadRow, IOException {
    Schema schema = schemas.get(fields.names);
    if (schema == null) {
      if (schemas.size() == MAX_SCHEMAS) {
        schemas.clear();
      }
      schema = choose(fields);
      schemas.put(List.copyOf(fields.names), schema);
    }
    for (int key : schema.keys) {
      if (fields.isNull(key)) {
        throw new BadRow("'" + fields.names.get(key) + "' is null, and a key cannot be");
      }
    }
    // Any key that export writes is meant as it is.
    boolean isExport = keys().equals(List.of("key"));
    return schema.toRow(
        fields, wanted.isWholeRow() ? objects.copy : null, isExport, text, objects.line);
  }

  private Schema choose(JsonFields fields) throws BadRow, IOException {
    if (wanted.isRange() && choices == null) {
      wanted = wanted.orElse(boundsOf(fields));
    }
    List<Integer> keyPlaces = new ArrayList<>();
    for (String key : keys()) {
      int place = fields.find("--key", key);
      if (place == NONE || fields.isArrayOfObjects(place)) {
        throw missing(fields, "--key", key);
      }
      keyPlaces.add(place);
    }
    int valuePlace = wanted.isWholeRow() ? NONE : fields.find("--value", value());
    if (valuePlace == NONE && wanted.value() != null) {
      throw missing(fields, "--value", value());
    }
    int expiry = fields.find("--expires", wanted.namedExpiry());
    List<Integer> others =
        IntStream.range(0, fields.ownCount)
            .filter(at -> !keyPlaces.contains(at) && at != valuePlace)
            .filter(at -> !fields.isOnAPath(fields.names.get(at)))
            .boxed()
            .toList();
    Schema schema =
        new Schema(wanted, List.copyOf(fields.names), keyPlaces, valuePlace, expiry, others);
    choices = schema.choices("field", 0).after(choices);
    return schema;
  }

  /** Without the names of bounds, they are the first two fields, if those hold no structure. */
  private static BoundNames boundsOf(JsonFields fields) {
    List<String> own = fields.names.subList(0, fields.ownCount);
    boolean isPair = own.size() > 1 && fields.isScalar(0) && fields.isScalar(1);
    return BoundNames.among(own)
        .orElse(isPair ? new BoundNames(own.get(0), own.get(1)) : new BoundNames("start", "end"));
  }

  private BadRow missing(JsonFields fields, String flag, String name) throws BadRow, IOException {
    fields.enterAll();
    List<String> scalars = fields.namesWhere(fields::isScalar);
    List<String> arrays = fields.namesWhere(fields::isArrayOfObjects);
    String problem =
        "the object has no '%s'%s".formatted(name, wanted.isRange() ? "" : " to store");
    if (!scalars.isEmpty()) {
      problem +=
          "; give %s one of %s%s".formatted(flag, Choices.quoted(scalars), wanted.valueAdvice());
    }
    boolean mayHoldRows = choices == null && !isArray && !arrays.isEmpty();
    if (mayHoldRows) {
      Stream<String> flags = arrays.stream().limit(Choices.MAX_NAMES).map(Wanted::asArgument);
      problem +=
          "; if the rows are in an array, add --array "
              + String.join(" or --array ", flags.toList());
    }
    // In the first object, that is more likely a wrong flag than a bad row.
    if (mayHoldRows || (choices == null && rejects == null)) {
      throw text.refusal(objects.line, problem + otherReading);
    }
    return new BadRow(problem);
  }

  /** An array has no lines to go on from, so a mistake in its syntax ends it. */
  @Override
  boolean canGoOn() {
    return objects.isWhole || !isArray;
  }

  @Override
  byte[] takeBadRow() throws IOException {
    return objects.take();
  }

  @Override
  public long skipped() {
    return skipped + objects.blankLines;
  }
}
