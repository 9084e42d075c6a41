import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.Version;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * The trace of Weka's AdaBoostM1. Call {@code WekaTrace.of(model, data)} on a built model, or
 * fit one to a file whose last column is the class:
 *
 * <pre>java -cp weka.jar WekaTrace.java DATA [AdaBoostM1's options] > run.json</pre>
 */
public class WekaTrace {
  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      System.err.println("usage: WekaTrace DATA [AdaBoostM1's options]");
      System.exit(2);
    }
    Instances data = DataSource.read(arguments[0]);
    data.setClassIndex(data.numAttributes() - 1);
    String[] options = Arrays.copyOfRange(arguments, 1, arguments.length);
    AdaBoostM1 model = new AdaBoostM1();
    model.setOptions(options);
    Utils.checkForRemainingOptions(options);
    model.buildClassifier(data);
    System.out.println(of(model, data));
  }

  /** The trace as one line of JSON, given the rows that the model was built on. */
  public static String of(AdaBoostM1 model, Instances training) throws Exception {
    Instances data = new Instances(training);
    data.deleteWithMissingClass(); // AdaBoostM1 does the same.
    List<String> labels = new ArrayList<>();
    List<Double> weights = new ArrayList<>();
    for (int row = 0; row < data.numInstances(); row++) {
      labels.add(quoted(data.instance(row).stringValue(data.classIndex())));
      weights.add(data.instance(row).weight());
    }
    // Weka has no getters for these, and prints the votes with two decimals.
    int count = (int) field(model, AdaBoostM1.class, "m_NumIterationsPerformed");
    double[] alphas = (double[]) field(model, AdaBoostM1.class, "m_Betas");
    Classifier[] members =
        (Classifier[]) field(model, IteratedSingleClassifierEnhancer.class, "m_Classifiers");
    List<String> rounds = new ArrayList<>();
    for (int round = 0; round < count; round++) {
      List<String> predictions = predictions(members[round], data);
      rounds.add("{\"predictions\": " + predictions + ", \"alpha\": " + alphas[round] + "}");
    }
    return "{\"format\": \"refboost-trace/1\", \"algorithm\": \"adaboost.m1\""
        + ", \"source\": " + quoted("Weka " + Version.VERSION + " AdaBoostM1")
        + ", \"requested_rounds\": " + model.getNumIterations()
        + ", \"labels\": " + labels
        + ", \"initial_weights\": " + weights
        + ", \"rounds\": " + rounds
        + ", \"final_predictions\": " + predictions(model, data) + "}";
  }

  private static List<String> predictions(Classifier model, Instances data) throws Exception {
    List<String> predictions = new ArrayList<>();
    for (int row = 0; row < data.numInstances(); row++) {
      double index = model.classifyInstance(data.instance(row));
      boolean abstains = Double.isNaN(index);
      predictions.add(abstains ? "null" : quoted(data.classAttribute().value((int) index)));
    }
    return predictions;
  }

  private static Object field(Object model, Class<?> owner, String name) throws Exception {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(model);
  }

  /** A JSON string in ASCII, which no console's encoding can spoil. */
  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char each : text.toCharArray()) {
      boolean isPlain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
      json.append(isPlain ? String.valueOf(each) : String.format("\\u%04x", (int) each));
    }
    return json.append('"').toString();
  }
}
