// Runs the engine-independent part of examples/Levelmatch.cs. Each run is one launch of a game:
//   Driver.exe URL GAME KEY SAVE_FILE COMMAND...
// Its own storage is a plain IHost that ignores the name. A SAVE_FILE that ends in / is a folder for a FileStore.
using System;
using System.IO;
using System.Net;
using System.Text;
using System.Threading.Tasks;
using Levelmatch;
using Newtonsoft.Json.Linq;

class SharedDriver : Driver, ISharedHost
{
    public FileStore Files;

    public override string Load(string name) => Files.Load(name);
    public override void Save(string name, string text) => Files.Save(name, text);
    public IDisposable Lock(string name) => Files.Lock(name);
}

class Driver : IHost
{
    // Runs once, between a request and its reply.
    Action meanwhile;
    bool full;
    string verdicts;
    string file;
    string network = "online";
    int requests;

    public virtual string Load(string name) => File.Exists(file) ? File.ReadAllText(file) : null;

    public virtual void Save(string name, string text)
    {
        if (full) throw new IOException("The disk is full");
        File.WriteAllText(file, text);
    }

    public Task<Reply> Post(string url, string credential, string json)
    {
        requests++;
        if (network == "banned") return Task.FromResult(new Reply { Status = 403, Body = "{\"type\":\"urn:levelmatch:banned\"}" });
        var reply = network == "offline" ? null : Send(url, credential, json);
        var interruption = meanwhile;
        meanwhile = null;
        interruption?.Invoke();
        if (verdicts != null) reply.Body = "{\"verdicts\":" + verdicts + "," + reply.Body.Substring(1);
        return Task.FromResult(network == "online" ? reply : new Reply());
    }

    static Reply Send(string url, string credential, string json)
    {
        var web = new WebClient { Encoding = new UTF8Encoding(false), Proxy = null };
        web.Headers["Authorization"] = "Bearer " + credential;
        try { return new Reply { Status = 200, Body = web.UploadString(url, json) }; }
        catch (WebException error) when (error.Response != null)
        {
            using (var response = (HttpWebResponse)error.Response)
                return new Reply
                {
                    Status = (int)response.StatusCode,
                    Body = new StreamReader(response.GetResponseStream()).ReadToEnd(),
                    RetryAfter = response.Headers["Retry-After"],
                };
        }
    }

    static async Task<string> Play(Client client)
    {
        var next = await client.Next();
        var level = (string)next["levels"][0]["id"];
        next = await client.Next(new JObject { ["level"] = level, ["result"] = "win", ["seconds"] = 41.5 });
        return (string)next["player"]["rating"];
    }

    static void Main(string[] args)
    {
        var host = args[3].EndsWith("/") ? new SharedDriver { Files = new FileStore(args[3]) } : new Driver { file = args[3] };
        var client = new Client(host, args[0], args[1], args[2]);
        var other = new Client(host, args[0], args[1], args[2]);
        var events = new JArray();
        var result = new JObject { ["events"] = events };
        client.Rejected += (outcome, reason) => events.Add("rejected " + outcome["id"]);
        client.Judged += verdict => events.Add("judged " + verdict["id"] + " " + verdict["result"]);
        for (var index = 4; index < args.Length; index++)
        {
            var words = args[index].Split(' ');
            try
            {
                if (words[0] == "play") result["rating"] = Play(client).GetAwaiter().GetResult();
                else if (words[0] == "report") client.Report(new JObject { ["id"] = words[1], ["level"] = words[2], ["result"] = "win" });
                else if (words[0] == "next") client.Next().GetAwaiter().GetResult();
                else if (words[0] == "consent") result["next"] = client.Next(more: new JObject { ["consent"] = true }).GetAwaiter().GetResult();
                else if (words[0] == "recover") client.Recover(words[1]).GetAwaiter().GetResult();
                else if (words[0] == "tick") client.Tick();
                else if (words[0] == "answer") client.Report(new JObject { ["id"] = words[1], ["level"] = "a", ["answer"] = words[2] });
                else if (words[0] == "verdicts") host.verdicts = words[1];
                else if (words[0] == "full") host.full = !host.full;
                else if (words[0] == "overtake") host.meanwhile = () => Play(other).GetAwaiter().GetResult();
                else if (words[0] == "switch") other = System.Threading.Interlocked.Exchange(ref client, other);
                else if (words[0] == "wait") { File.WriteAllText(words[1], ""); while (!File.Exists(words[2])) System.Threading.Thread.Sleep(1); }
                else host.network = words[0];
            }
            catch (LevelmatchException error) { events.Add("failed " + error.Status); }
        }
        result["player"] = client.Player;
        result["code"] = client.RecoveryCode;
        result["pending"] = client.Pending;
        result["requests"] = host.requests;
        Console.WriteLine(result);
    }
}
