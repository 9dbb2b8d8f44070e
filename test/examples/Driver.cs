// Runs the engine-independent part of examples/Levelmatch.cs. Each run is one launch of a game:
//   Driver.exe URL GAME KEY SAVE_FILE COMMAND...
using System;
using System.IO;
using System.Net;
using System.Text;
using System.Threading.Tasks;
using Levelmatch;
using Newtonsoft.Json.Linq;

class Driver : IHost
{
    string file;
    string network = "online";
    int requests;

    public string Load(string name) => File.Exists(file) ? File.ReadAllText(file) : null;
    public void Save(string name, string text) => File.WriteAllText(file, text);

    public Task<Reply> Post(string url, string credential, string json)
    {
        requests++;
        var reply = network == "offline" ? null : Send(url, credential, json);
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
        var host = new Driver { file = args[3] };
        var client = new Client(host, args[0], args[1], args[2]);
        var events = new JArray();
        var result = new JObject { ["events"] = events };
        client.Rejected += (outcome, reason) => events.Add("rejected " + outcome["id"]);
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
