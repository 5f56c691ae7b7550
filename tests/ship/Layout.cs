// Holds the C# binding against the C headers that are named as arguments. It checks the functions
// itself, and prints C that compiles only if every size, offset and enum value agrees.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using Shoal;

static class Layout {
    static readonly Type[] arrays = { typeof(Float3), typeof(View3), typeof(Edges) };

    // Where an enum's constants are not named after it.
    static readonly Dictionary<Type, string> prefixes = new Dictionary<Type, string> {
        { typeof(Status), "" }, { typeof(Format), "" }, { typeof(SampleFlags), "" },
        { typeof(CoastField), "coast_" },
    };

    static readonly Dictionary<Type, string> scalars = new Dictionary<Type, string> {
        { typeof(float), "float" }, { typeof(double), "double" }, { typeof(int), "int32_t" },
        { typeof(uint), "uint32_t" }, { typeof(long), "int64_t" }, { typeof(ulong), "uint64_t" },
        { typeof(byte), "bool" }, { typeof(UIntPtr), "size_t" }, { typeof(void), "void" },
    };

    static string Snake(string name) {
        return Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();
    }

    static void Claim(string format, params object[] values) {
        Console.WriteLine("_Static_assert({0}, \"{0}\");", string.Format(format, values));
    }

    static void ClaimEnum(Type type) {
        string prefix = prefixes.ContainsKey(type) ? prefixes[type] : Snake(type.Name) + "_";
        foreach (string name in Enum.GetNames(type))
            Claim("SHOAL_{0} == {1}", (prefix + Snake(name)).ToUpperInvariant(),
                  Convert.ToInt64(Enum.Parse(type, name)));
    }

    static void ClaimStruct(Type type, string name) {
        Claim("sizeof({0}) == {1}", name, Marshal.SizeOf(type));
        foreach (FieldInfo field in type.GetFields()) {
            string member = string.Format("(({0} *)0)->{1}", name, field.Name);
            Type kind = field.FieldType;
            Claim("offsetof({0}, {1}) == {2}", name, field.Name,
                  Marshal.OffsetOf(type, field.Name));
            if (scalars.ContainsKey(kind))
                Claim("_Generic({0}, {1}: 1, default: 0)", member, scalars[kind]);
            else
                Claim("sizeof({0}) == {1}", member,
                      Marshal.SizeOf(kind.IsEnum ? Enum.GetUnderlyingType(kind) : kind));
        }
    }

    // A C type as it is passed: any pointer, or a value of one named type.
    static string PassedInC(string declared) {
        return declared.Contains("*") ? "pointer"
                                      : declared.Trim().Split(' ')[0].Replace("_buffer", "_view");
    }

    static string PassedInCSharp(Type type) {
        if (!type.IsValueType || type == typeof(IntPtr))
            return "pointer";
        return scalars.ContainsKey(type) ? scalars[type] : "shoal_" + Snake(type.Name);
    }

    static void CheckFunction(Match declared) {
        string name = declared.Groups[2].Value;
        MethodInfo bound = typeof(Native).GetMethod(name);
        if (bound == null)
            throw new Exception(name + " is not in the binding");
        var inC = declared.Groups[3].Value.Split(',').Where(text => text != "void");
        var inCSharp = bound.GetParameters().Select(parameter => parameter.ParameterType);
        if (!inC.Prepend(declared.Groups[1].Value).Select(PassedInC).SequenceEqual(
                inCSharp.Prepend(bound.ReturnType).Select(PassedInCSharp)))
            throw new Exception(name + " has other types in the binding");
    }

    static void CheckErrorsArrive() {
        Error error = default(Error);
        SimDef def = SimDef.Defaults();
        def.width = def.height = -7;
        Host host = Host.Defaults();
        IntPtr sim;
        try {
            Native.shoal_sim_create(ref def, ref host, out sim, ref error).Check(ref error);
        } catch (ShoalException refusal) when (refusal.Message.Contains("-7")) {
            return;
        }
        throw new Exception("a size of -7 was not refused");
    }

    static void Main(string[] headers) {
        Marshal.PrelinkAll(typeof(Native));
        string text = string.Concat(headers.Select(File.ReadAllText));
        foreach (Match declared in Regex.Matches(text, @"\nSHOAL_API (.*?)(shoal_\w+)\(([^)]*)\)"))
            CheckFunction(declared);
        CheckErrorsArrive();

        Console.WriteLine("#include <shoal.h>");
        foreach (Type type in typeof(Native).Assembly.GetExportedTypes().Except(arrays)) {
            if (type.IsEnum)
                ClaimEnum(type);
            else if (type.IsValueType)
                ClaimStruct(type, "shoal_" + Snake(type.Name));
        }
        ClaimStruct(typeof(View), "shoal_buffer");
    }
}
