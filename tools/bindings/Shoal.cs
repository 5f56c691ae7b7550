// libshoal for C#: core.h, sim.h, coast.h and surface.h, name for name. The headers are its manual.
//
// Every struct is blittable, so calls neither copy nor make garbage, and none of it needs unsafe
// code. A handle is an IntPtr, which its destroy function frees. A C bool is a byte.
using System;
using System.Runtime.InteropServices;

namespace Shoal {

// ---- core.h ----

public enum Status { Ok, BadArgument, Unstable, Unsupported, NoMemory, BlownUp, BadData, Full }
public enum Format { Float32, Float16 }
public enum Isa { Auto, Scalar, Sse2, Avx2, Avx512, Neon, Wasm }

[StructLayout(LayoutKind.Sequential, Size = 512)]
public struct Error {
    byte message;

    public override string ToString() {
        GCHandle copy = GCHandle.Alloc(this, GCHandleType.Pinned);
        string text = Marshal.PtrToStringAnsi(copy.AddrOfPinnedObject());
        copy.Free();
        return text;
    }
}

/// <summary>Both shoal_view and shoal_buffer.</summary>
public struct View {
    public IntPtr data;
    public int width, height;
    public IntPtr x_stride, y_stride;
    public Format format;
}

public struct Host {
    public uint size;
    public Isa isa;
    public int threads, tile_width, tile_steps;
    public IntPtr allocate, release, parallel_for, user;

    public static Host Defaults() {
        Host host;
        Native.shoal_host_defaults(out host, Native.SizeOf<Host>());
        return host;
    }
}

// Pass these through Marshal.GetFunctionPointerForDelegate, and keep them alive while in use.
[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public delegate void TaskFunction(int index, IntPtr job);
[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public delegate void ParallelFor(IntPtr task, int count, IntPtr job, IntPtr user);
[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
public delegate float HeightAt(double x, double y, IntPtr user);

// C arrays, spelled out.
public struct Float3 { public float x, y, z; }
public struct View3 { public View x, y, z; }
public struct Edges { public Edge west, east, south, north; }

// ---- sim.h ----

public enum Model { Shader, Ripple, Ocean }
public enum Edge { Wall, Zero, Wrap, Open }
public enum Field { Height, Previous, Velocity, Foam, Depth, Solid, Sources }

public struct Bed { public View depth, terrain, obstacles, sources; }

public struct SimDef {
    public uint size;
    public Model model;
    public int width, height;
    public double dt, cell_size, origin_x, origin_y, sea_level;
    public Edges edges;
    public float c_shallow, c_deep, damping_shallow, damping_deep, advection;
    public float break_depth, break_amplitude, break_sharpness;
    public float a, b, k, clamp_low, clamp_high;
    public float gravity, damping, settle, breaking;
    public float wave_height, wave_period, wave_direction, wave_depth;
    public IntPtr wave_series;
    public int wave_series_count;
    public double wave_series_interval;
    public float rest_height, foam_lifetime, foam_gain;
    public int max_steps, max_events;
    public Bed bed;

    public static SimDef Defaults() {
        SimDef def;
        Native.shoal_sim_defaults(out def, Native.SizeOf<SimDef>());
        return def;
    }
}

public struct SimInfo {
    public uint size;
    public Model model;
    public int width, height;
    public double dt, cell_size, origin_x, origin_y, sea_level;
    public long steps;
    public double time, clock;
    public int substeps;
    public double stability;
    public byte incoming_wave, foam;
    public double awake;
    public UIntPtr bytes;
    public Isa isa;
    public int threads;
}

public struct Tick {
    public int steps;
    public double dropped;
}

public struct Ripple {
    public double time, x, y;
    public float radius, height, foam;
    public byte adds_volume;
}

public struct Body {
    public double time, duration, from_x, from_y, to_x, to_y;
    public float radius, from_draft, to_draft, foam;
}

// ---- coast.h ----

public enum Quality { Auto, Low, Medium, High, Ultra }
public enum CoastField {
    Height, Distance, DirectionX, DirectionY, Slope, Radius,
    WaveDistance, WaveDirectionX, WaveDirectionY
}

public struct Bounds { public double min_x, min_y, max_x, max_y; }

public struct CoastDef {
    public uint size;
    public View terrain;
    public IntPtr height_at, user;
    public Bounds bounds;
    public double sea_level;
    public int width, height;
    public Quality quality;
    public float min_radius;

    public static CoastDef Defaults() {
        CoastDef def;
        Native.shoal_coast_defaults(out def, Native.SizeOf<CoastDef>());
        return def;
    }
}

public struct CoastInfo {
    public uint size;
    public int width, height;
    public Bounds bounds;
    public double cell_x, cell_y, origin_x, origin_y, sea_level;
    public float min_radius, lowest, highest;
    public int land_masses, islets, segments;
    public UIntPtr bytes;
}

// ---- surface.h ----

public enum Analytic { Auto, On, Off }

[Flags]
public enum SampleFlags : uint {
    Land = 1, Solid = 2, OutsideSim = 4, OutsideCoast = 8, Nowhere = 16,
    Dry = Land | Solid, Outside = OutsideSim | OutsideCoast | Nowhere
}

public struct Wave { public float amplitude, wavelength, direction, phase, choppiness, speed; }

public struct SurfaceDef {
    public uint size;
    public IntPtr sim, coast;
    public double sea_level;
    public float wave_height, wavelength, wave_direction, wave_spread, choppiness;
    public IntPtr waves;
    public int wave_count;
    public double origin_x, origin_y;
    public float gravity;
    public Analytic analytic;
    public float shore_waves, shore_foam, shore_steepness, contact_width;
    public float normal_strength, ripple_mask_strength;

    public static SurfaceDef Defaults() {
        SurfaceDef def;
        Native.shoal_surface_defaults(out def, Native.SizeOf<SurfaceDef>());
        return def;
    }
}

public struct Contact {
    public double from_x, from_y, to_x, to_y;
    public float radius;
}

public struct Point { public double x, y; }

public struct Sample {
    public double height;
    public Float3 normal, displacement, velocity;
    public float foam, depth, distance, breaking;
    public SampleFlags flags;
}

public struct SurfaceGrid {
    public double x, y, step_x, step_y;
    public byte at_rest;
    public View3 normal, displacement, velocity;
    public View foam, depth, distance, breaking, flags;
}

public struct NormalMaps {
    public View3 normal;
    public View mask;
}

// ---- Conveniences ----

public sealed class ShoalException : Exception {
    public readonly Status Status;

    public ShoalException(Status status, string message) : base(message) { Status = status; }
}

public static class StatusExtensions {
    /// <summary>Throws the error, unless the status is Ok.</summary>
    public static void Check(this Status status, ref Error error) {
        if (status != Status.Ok)
            throw new ShoalException(status, error.ToString());
    }
}

/// <summary>Packed rows of floats, held still until this is disposed.</summary>
public sealed class PinnedPlane : IDisposable {
    public readonly View View;
    GCHandle pin;

    public PinnedPlane(float[] cells, int width) {
        if (width < 1 || cells.Length % width != 0)
            throw new ArgumentException(cells.Length + " cells do not make rows of " + width);
        pin = GCHandle.Alloc(cells, GCHandleType.Pinned);
        View = Native.shoal_view_of(pin.AddrOfPinnedObject(), width, cells.Length / width);
    }

    public void Dispose() {
        if (pin.IsAllocated)
            pin.Free();
    }
}

public static class Native {
#if (UNITY_IOS || UNITY_WEBGL) && !UNITY_EDITOR
    const string Library = "__Internal";
#else
    const string Library = "libshoal";
#endif

    /// <summary>For the size that the defaults and info functions take.</summary>
    public static UIntPtr SizeOf<T>() { return (UIntPtr)Marshal.SizeOf<T>(); }

    // Names are C strings that the library owns: read them with Marshal.PtrToStringAnsi.
    [DllImport(Library)] public static extern IntPtr shoal_version();
    [DllImport(Library)] public static extern int shoal_numerics_version();
    [DllImport(Library)] public static extern View shoal_view_of(
        IntPtr data, int width, int height);
    [DllImport(Library)] public static extern View shoal_buffer_of(
        IntPtr data, int width, int height);
    [DllImport(Library)] public static extern View shoal_view_constant(
        IntPtr value, int width, int height);
    [DllImport(Library)] public static extern Status shoal_copy(
        View from, View to, ref Error error);
    [DllImport(Library)] public static extern ulong shoal_hash(View view);
    [DllImport(Library)] public static extern IntPtr shoal_isa_name(Isa isa);
    [DllImport(Library)] public static extern byte shoal_isa_available(Isa isa);
    [DllImport(Library)] public static extern Isa shoal_isa_best();
    [DllImport(Library)] public static extern int shoal_thread_count();
    [DllImport(Library)] public static extern void shoal_host_defaults(out Host host, UIntPtr size);
    [DllImport(Library)] public static extern void shoal_parallel_for(
        ref Host host, TaskFunction task, int count, IntPtr job);

    [DllImport(Library)] public static extern IntPtr shoal_model_name(Model model);
    [DllImport(Library)] public static extern void shoal_sim_defaults(out SimDef def, UIntPtr size);
    [DllImport(Library)] public static extern Status shoal_sim_create(
        ref SimDef def, ref Host host, out IntPtr sim, ref Error error);
    [DllImport(Library)] public static extern void shoal_sim_destroy(IntPtr sim);
    [DllImport(Library)] public static extern void shoal_sim_get_info(
        IntPtr sim, out SimInfo info, UIntPtr size);
    [DllImport(Library)] public static extern Status shoal_sim_step(
        IntPtr sim, long steps, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_advance(
        IntPtr sim, double seconds, out Tick tick, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_export(
        IntPtr sim, Field field, int x, int y, View to, ref Error error);
    [DllImport(Library)] public static extern View shoal_sim_view(IntPtr sim, Field field);
    [DllImport(Library)] public static extern Status shoal_sim_set_state(
        IntPtr sim, View current, View previous, ref Error error);
    [DllImport(Library)] public static extern void shoal_sim_reset(IntPtr sim);
    [DllImport(Library)] public static extern Status shoal_sim_edit(
        IntPtr sim, int x, int y, ref Bed bed, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_scroll(
        IntPtr sim, int dx, int dy, ref Bed bed, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_add_ripple(
        IntPtr sim, ref Ripple ripple, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_add_body(
        IntPtr sim, ref Body body, ref Error error);
    [DllImport(Library)] public static extern UIntPtr shoal_sim_snapshot_size(IntPtr sim);
    [DllImport(Library)] public static extern Status shoal_sim_save(
        IntPtr sim, [Out] byte[] snapshot, UIntPtr capacity, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_load(
        byte[] snapshot, UIntPtr bytes, ref Host host, out IntPtr sim, ref Error error);
    [DllImport(Library)] public static extern Status shoal_sim_restore(
        IntPtr sim, byte[] snapshot, UIntPtr bytes, ref Error error);

    [DllImport(Library)] public static extern IntPtr shoal_quality_name(Quality quality);
    [DllImport(Library)] public static extern void shoal_coast_defaults(
        out CoastDef def, UIntPtr size);
    [DllImport(Library)] public static extern Status shoal_coast_bake(
        ref CoastDef def, ref Host host, out IntPtr coast, ref Error error);
    [DllImport(Library)] public static extern void shoal_coast_destroy(IntPtr coast);
    [DllImport(Library)] public static extern void shoal_coast_get_info(
        IntPtr coast, out CoastInfo info, UIntPtr size);
    [DllImport(Library)] public static extern View shoal_coast_view(IntPtr coast, CoastField field);
    [DllImport(Library)] public static extern Status shoal_coast_export_bed(
        IntPtr coast, float full_depth, View depth, View obstacles, ref Error error);

    [DllImport(Library)] public static extern void shoal_surface_defaults(
        out SurfaceDef def, UIntPtr size);
    [DllImport(Library)] public static extern Status shoal_surface_create(
        ref SurfaceDef def, ref Host host, out IntPtr surface, ref Error error);
    [DllImport(Library)] public static extern void shoal_surface_destroy(IntPtr surface);
    [DllImport(Library)] public static extern Status shoal_surface_set(
        IntPtr surface, ref SurfaceDef def, ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_set_contacts(
        IntPtr surface, Contact[] contacts, int count, ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_query(
        IntPtr surface, double time, Point[] points, int count, [Out] Sample[] samples,
        ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_displace(
        IntPtr surface, double time, Point[] points, int count, [Out] Sample[] samples,
        ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_export(
        IntPtr surface, double time, ref SurfaceGrid grid, ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_normals(
        IntPtr surface, int x, int y, ref NormalMaps maps, ref Error error);
    [DllImport(Library)] public static extern Status shoal_surface_uniforms(
        IntPtr surface, double time, Point near_point, IntPtr uniforms, out Point anchor,
        ref Error error);
}

}
