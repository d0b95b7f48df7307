package org.sepia.compatibility;

import static java.util.stream.Collectors.joining;

import com.google.common.reflect.TypeToken;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What another package can use of a type, as lines that each begin with the type's name. */
final class JavaApi {
  private static final int PROMISED =
      Modifier.PROTECTED | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

  private JavaApi() {}

  static boolean isVisible(Class<?> type) {
    return isVisible(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private static boolean isVisible(Member member) {
    return isVisible(member.getModifiers()) && !member.isSynthetic();
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  static List<String> of(Class<?> type) throws IllegalAccessException {
    List<String> facts = new ArrayList<>();
    facts.add("is " + kind(type) + variables(type.getTypeParameters()));
    if (type.isRecord()) {
      // One line, since a record pattern names every component in order.
      facts.add(
          Arrays.stream(type.getRecordComponents())
              .map(RecordComponent::getName)
              .collect(joining(", ", "has only the components ", "")));
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (isVisible(constructor)) {
        facts.add("new" + signature(constructor) + modifiers(constructor));
      }
    }
    for (TypeToken<?> token : TypeToken.of(type).getTypes()) {
      Class<?> holder = token.getRawType();
      if (holder == type || !isVisible(holder)) { // a hidden parent's members are seen as its own
        facts.addAll(members(holder));
      } else if (holder != Object.class && !type.isEnum() && holder != Record.class) {
        facts.add("is a " + token.getType().getTypeName());
      }
    }
    return facts.stream()
        .map(fact -> type.getName() + " " + fact)
        .map(line -> line.replace('$', '.').replaceAll("java\\.lang\\.(?=[A-Z])", ""))
        .toList();
  }

  /** One line, so that a method added to an interface that users implement changes it. */
  static String duties(Class<?> type) {
    return Arrays.stream(type.getMethods())
        .filter(method -> Modifier.isAbstract(method.getModifiers()))
        .map(method -> method.getName() + "/" + method.getParameterCount())
        .sorted()
        .collect(joining(", ", type.getName() + " is implemented by only ", ""));
  }

  private static String kind(Class<?> type) {
    if (type.isEnum() || type.isRecord()) {
      return type.isEnum() ? "enum" : "record";
    }
    String sealed = type.isSealed() ? "sealed " : "";
    return type.isInterface()
        ? sealed + "interface"
        : (sealed + Modifier.toString(type.getModifiers() & PROMISED) + " class").strip();
  }

  private static List<String> members(Class<?> holder) throws IllegalAccessException {
    List<String> facts = new ArrayList<>();
    for (Field field : holder.getDeclaredFields()) {
      if (isVisible(field)) {
        // The compiler copies such a value into its callers.
        boolean constant =
            Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class);
        facts.add(
            field.getName()
                + ": "
                + name(field.getAnnotatedType())
                + (constant ? " = " + field.get(null) : "")
                + modifiers(field));
      }
    }
    for (Method method : holder.getDeclaredMethods()) {
      if (isVisible(method) && !overrides(method)) {
        facts.add(
            method.getName()
                + signature(method)
                + ": "
                + name(method.getAnnotatedReturnType())
                + modifiers(method));
      }
    }
    return facts;
  }

  /** Whether a parent promises the same already. */
  private static boolean overrides(Method method) {
    return TypeToken.of(method.getDeclaringClass()).getTypes().rawTypes().stream()
        .filter(parent -> parent != method.getDeclaringClass() && isVisible(parent))
        .flatMap(parent -> Arrays.stream(parent.getMethods()))
        .anyMatch(
            other ->
                other.getName().equals(method.getName())
                    && other.getReturnType() == method.getReturnType()
                    && Arrays.equals(other.getParameterTypes(), method.getParameterTypes()));
  }

  private static String signature(Executable code) {
    String parameters =
        Arrays.stream(code.getAnnotatedParameterTypes()).map(JavaApi::name).collect(joining(", "));
    Type[] thrown = code.getGenericExceptionTypes();
    return variables(code.getTypeParameters())
        + "("
        + (code.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters)
        + ")"
        + (thrown.length == 0 ? "" : " throws " + names(thrown).sorted().collect(joining(", ")));
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Arrays.stream(variables)
            .map(v -> v.getName() + " extends " + names(v.getBounds()).collect(joining(" & ")))
            .collect(joining(", ", "<", ">"))
            .replace(" extends java.lang.Object", "");
  }

  private static Stream<String> names(Type[] types) {
    return Arrays.stream(types).map(Type::getTypeName);
  }

  private static String name(AnnotatedType type) {
    return (type.isAnnotationPresent(Nullable.class) ? "@Nullable " : "")
        + type.getType().getTypeName();
  }

  /** An interface's method may gain a default without breaking anyone. */
  private static String modifiers(Member member) {
    int shown = member.getDeclaringClass().isInterface() ? Modifier.STATIC : PROMISED;
    String words = Modifier.toString(member.getModifiers() & shown);
    return words.isEmpty() ? "" : " [" + words + "]";
  }
}
