// A ripple in a pond, through the C# binding, with a cork that floats on it.
using System;
using Shoal;
using static Shoal.Native;

static class Pond {
    static void Main() {
        Error error = default(Error);
        SimDef def = SimDef.Defaults();
        def.model = Model.Ripple;
        def.width = 96;
        def.height = 64;
        Host host = Host.Defaults();
        IntPtr sim, surface;
        shoal_sim_create(ref def, ref host, out sim, ref error).Check(ref error);

        var ripple = new Ripple { x = 40, y = 30, radius = 5, height = 0.5f };
        shoal_sim_add_ripple(sim, ref ripple, ref error).Check(ref error);
        shoal_sim_step(sim, 200, ref error).Check(ref error);

        SurfaceDef look = SurfaceDef.Defaults();
        look.sim = sim;
        shoal_surface_create(ref look, ref host, out surface, ref error).Check(ref error);
        Point[] corks = { new Point { x = 50, y = 20 } };
        var samples = new Sample[corks.Length];
        shoal_surface_query(surface, 0, corks, corks.Length, samples, ref error).Check(ref error);
        Console.WriteLine("the cork floats at {0:F6}", samples[0].height);

        using (var heights = new PinnedPlane(new float[def.width * def.height], def.width)) {
            shoal_sim_export(sim, Field.Height, 0, 0, heights.View, ref error).Check(ref error);
            Console.WriteLine("hash {0:x16}", shoal_hash(heights.View));
        }
        shoal_surface_destroy(surface);
        shoal_sim_destroy(sim);
    }
}
