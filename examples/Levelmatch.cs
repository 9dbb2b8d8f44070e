// levelmatch for Unity. Drop this file into Assets, and add the package com.unity.nuget.newtonsoft-json.
// Call it from one thread. It starts no thread or timer of its own, since WebGL builds have none.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
using UnityEngine.Networking;
#endif

namespace Levelmatch
{
    public sealed class Reply
    {
        /// <summary>0 if the service could not be reached.</summary>
        public int Status;
        public string Body;
        public string RetryAfter;
    }

    /// <summary>All that the client needs from an engine.</summary>
    public interface IHost
    {
        Task<Reply> Post(string url, string credential, string json);
        /// <summary>Null or empty if nothing was saved.</summary>
        string Load(string name);
        void Save(string name, string text);
    }

    /// <summary>A host whose storage several running copies of a game can share safely.</summary>
    public interface ISharedHost : IHost
    {
        /// <summary>Keeps other copies waiting until it is disposed. It is held for one Load and one Save.</summary>
        IDisposable Lock(string name);
    }

    /// <summary>Load, Save and Lock for an ISharedHost, as files in one folder.</summary>
    public sealed class FileStore
    {
        const int LockWaitMilliseconds = 2000;

        readonly string folder;

        public FileStore(string folder) { this.folder = folder; }

        public string Load(string name) => File.Exists(PathOf(name)) ? File.ReadAllText(PathOf(name)) : null;

        // Renamed into place, so that neither a crash nor another copy meets half a file.
        public void Save(string name, string text)
        {
            var path = PathOf(name);
            using (var file = Open(path + ".new", FileMode.Create))
            {
                var bytes = Encoding.UTF8.GetBytes(text);
                file.Write(bytes, 0, bytes.Length);
                file.Flush(true);
            }
            if (File.Exists(path)) File.Replace(path + ".new", path, null);
            else File.Move(path + ".new", path);
        }

        // The system frees this lock when a copy crashes. FileShare.None would not do: Mono applies it within one process.
        public IDisposable Lock(string name)
        {
            var file = Open(PathOf(name) + ".lock", FileMode.OpenOrCreate);
            var waited = System.Diagnostics.Stopwatch.StartNew();
            while (true)
            {
                try
                {
                    file.Lock(0, 1);
                    return file;
                }
                catch (IOException) when (waited.ElapsedMilliseconds < LockWaitMilliseconds) { System.Threading.Thread.Sleep(1); }
                catch
                {
                    file.Dispose();
                    throw;
                }
            }
        }

        FileStream Open(string path, FileMode mode)
        {
            Directory.CreateDirectory(folder);
            return new FileStream(path, mode, FileAccess.ReadWrite, FileShare.ReadWrite);
        }

        string PathOf(string name)
        {
            using (var hash = System.Security.Cryptography.SHA256.Create())
                return Path.Combine(folder, BitConverter.ToString(hash.ComputeHash(Encoding.UTF8.GetBytes(name)), 0, 16).Replace("-", ""));
        }
    }

    public sealed class LevelmatchException : Exception
    {
        public readonly int Status;
        /// <summary>Seconds that the service asked for before the next attempt, or 0.</summary>
        public readonly int RetryAfter;
        /// <summary>Such as urn:levelmatch:erased. Null unless the service itself answered.</summary>
        public readonly string Type;
        /// <summary>Past a guest's daily cap, the ids of the outcomes that still fitted.</summary>
        internal List<string> Taken;

        public LevelmatchException(string message, int status, int retryAfter, string type = null) : base(message)
        {
            Type = type;
            Status = status;
            RetryAfter = retryAfter;
        }
    }

    public sealed class Client
    {
        const int Batch = 100;
        // Above any valid outcome, and low enough that a full batch fits a request.
        const int MaxOutcomeBytes = 10000;

        /// <summary>An outcome was refused for good, and has left the outbox.</summary>
        public event Action<JObject, string> Rejected;
        /// <summary>The service has judged an answer: { id, result, gold }, where id is the outcome's.</summary>
        public event Action<JObject> Judged;
        /// <summary>Saving failed, or a send in the background did. Both are tried again.</summary>
        public event Action<Exception> Failed;

        readonly IHost host;
        readonly string address;
        readonly string publicKey;
        readonly System.Random jitter = new System.Random();
        readonly System.Diagnostics.Stopwatch clock = System.Diagnostics.Stopwatch.StartNew();
        // Not accepted yet, oldest first.
        readonly List<JObject> waiting = new List<JObject>();
        // Safe with the service, and resent only to keep picks fresh while its queue is behind.
        readonly List<JObject> accepted = new List<JObject>();
        // An outcome that is resent may be judged again.
        readonly HashSet<string> judged = new HashSet<string>();
        JObject guest;
        // What storage gave last, and what this copy last knew it to hold. Anything else is another copy's work.
        string loaded, known;
        Task lastTurn = Task.FromResult(true);
        int failures;
        double sendAtSeconds;

        public Client(IHost host, string url, string game, string publicKey)
        {
            this.host = host;
            this.publicKey = publicKey;
            address = url.TrimEnd('/') + "/v1/games/" + game;
            Merge(host.Load(address));
        }

        /// <summary>Null until the service has first been reached.</summary>
        public string Player => (string)guest?["player"];
        /// <summary>Restores this guest on another device. Whoever has it can play as them.</summary>
        public string RecoveryCode => (string)guest?["recoveryCode"];
        /// <summary>The number of outcomes that the service has yet to accept.</summary>
        public int Pending => waiting.Count;

        /// <summary>Saves an outcome, such as { level, result, seconds } or { level, answer }, and gives its id.</summary>
        public string Report(JObject given)
        {
            // As it will be read back, so that it is recognised in storage.
            var outcome = Parse(given.ToString(Formatting.None));
            outcome["id"] = (string)outcome["id"] ?? Guid.NewGuid().ToString("N");
            if (outcome["time"] == null) outcome["time"] = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
            if (outcome["result"] == null && outcome["answer"] != null) outcome["result"] = "done";
            if (Encoding.UTF8.GetByteCount(outcome.ToString(Formatting.None)) > MaxOutcomeBytes)
                Rejected?.Invoke(outcome, "data: is too large");
            else
                Update(() => waiting.Add(outcome));
            return (string)outcome["id"];
        }

        /// <summary>
        /// Reports an outcome, if given, and gets what to play next. If this throws, the outcome is still in
        /// the outbox: do not report it again. `more` holds other fields of the request, such as consent.
        /// </summary>
        public async Task<JObject> Next(JObject outcome = null, int count = 1, string pool = null, JObject more = null)
        {
            if (outcome != null) Report(outcome);
            JObject reply = null;
            await InTurn(async () =>
            {
                if (waiting.Count > Batch) await Drain();
                await AsGuest(async () =>
                {
                    var body = new JObject { ["player"] = Player, ["count"] = count };
                    if (pool != null) body["pool"] = pool;
                    if (more != null) body.Merge(more);
                    var unconfirmed = accepted.Concat(waiting).ToList();
                    reply = await Deliver("/next", body, unconfirmed.Skip(unconfirmed.Count - Batch).ToList());
                });
            });
            return reply;
        }

        /// <summary>Ends once the service has accepted or rejected everything in the outbox.</summary>
        public Task Flush() => InTurn(Drain);

        /// <summary>Call this every frame. It sends what is waiting, and backs off after a failure.</summary>
        public async void Tick()
        {
            if (waiting.Count == 0 || !lastTurn.IsCompleted || clock.Elapsed.TotalSeconds < sendAtSeconds) return;
            try { await Flush(); }
            catch (Exception error) { Failed?.Invoke(error); }
        }

        /// <summary>Becomes the guest who has this code. The present guest's outbox is sent first.</summary>
        public Task Recover(string recoveryCode) => InTurn(async () =>
        {
            if (guest != null) await Drain();
            var session = await Post("/guests/tokens", publicKey, new JObject { ["recoveryCode"] = recoveryCode });
            Update(() => Become(session));
        });

        // One task at a time, so that outcomes arrive in order.
        async Task InTurn(Func<Task> work)
        {
            var previous = lastTurn;
            var turn = new TaskCompletionSource<bool>();
            lastTurn = turn.Task;
            await previous;
            try
            {
                Update(null);
                await work();
                failures = 0;
                sendAtSeconds = 0;
            }
            catch (Exception error)
            {
                var pause = Math.Min(0.4 * Math.Pow(2, ++failures), 60) * (1 + jitter.NextDouble()) / 2;
                var asked = (error as LevelmatchException)?.RetryAfter ?? 0;
                sendAtSeconds = clock.Elapsed.TotalSeconds + asked + pause;
                throw;
            }
            finally { turn.SetResult(true); }
        }

        async Task Drain()
        {
            while (waiting.Count > 0)
                await AsGuest(() => Deliver("/outcomes", new JObject(), waiting.Take(Batch).ToList()));
        }

        async Task<JObject> Deliver(string path, JObject body, List<JObject> batch)
        {
            body["outcomes"] = new JArray(batch);
            var sender = Player;
            JObject reply;
            try { reply = await Post(path, (string)guest["token"], body); }
            catch (LevelmatchException error) when (error.Taken != null)
            {
                Settle(batch.Where(outcome => error.Taken.Contains((string)outcome["id"])).ToList(), sender, index => false);
                throw;
            }
            var reasons = reply["rejected"].ToDictionary(item => (int)item["index"], item => (string)item["reason"]);
            var confirmed = (reply["confirmed"] ?? new JArray()).Select(id => (string)id).ToList();
            Settle(batch, sender, index => reasons.ContainsKey(index) || confirmed.Contains((string)batch[index]["id"]));
            foreach (var reason in reasons) Rejected?.Invoke(batch[reason.Key], reason.Value);
            foreach (var verdict in (reply["verdicts"] ?? new JArray()).Cast<JObject>())
                if (judged.Add((string)verdict["id"])) Judged?.Invoke(verdict);
            return reply;
        }

        // These have reached the service. Each is resent with Next until it is finished with.
        void Settle(List<JObject> batch, string sender, Func<int, bool> isFinished) => Update(() =>
        {
            for (var index = 0; index < batch.Count; index++)
            {
                var outcome = batch[index];
                waiting.Remove(outcome);
                // By value, since another copy may have sent it too.
                accepted.RemoveAll(other => (string)other["id"] == (string)outcome["id"] && JToken.DeepEquals(other, outcome));
                if (!isFinished(index) && Player == sender) accepted.Add(outcome);
            }
            accepted.RemoveRange(0, Math.Max(0, accepted.Count - Batch));
        });

        // The service decides when a token has expired, since the device's clock may be wrong.
        async Task AsGuest(Func<Task> work)
        {
            if (guest == null) Replace(null, await Post("/guests", publicKey, new JObject()));
            var session = guest;
            try
            {
                try
                {
                    await work();
                    return;
                }
                catch (LevelmatchException error) when (error.Status == 401) { }
                Replace(session, await Renew(session));
                session = guest;
                await work();
            }
            catch (LevelmatchException error) when (error.Type == "urn:levelmatch:erased" || error.Type == "urn:levelmatch:banned")
            {
                var refused = new List<JObject>();
                Update(() =>
                {
                    if (Player != (string)session["player"]) return;
                    refused.AddRange(waiting);
                    waiting.Clear();
                    accepted.Clear();
                    // A banned guest is kept, or the next call would come back as a new one.
                    if (error.Type == "urn:levelmatch:erased") Become(null);
                });
                foreach (var outcome in refused) Rejected?.Invoke(outcome, error.Message);
                throw;
            }
        }

        async Task<JObject> Renew(JObject session)
        {
            try { return await Post("/guests/tokens", publicKey, new JObject { ["recoveryCode"] = (string)session["recoveryCode"] }); }
            // Only the service's own word may cost a player their code, and not a 404 from something in between.
            catch (LevelmatchException error) when (error.Type == "urn:levelmatch:unknown-recovery-code") { }
            return await Post("/guests", publicKey, new JObject());
        }

        // If another copy has saved a guest meanwhile, that one stays: it may have played already.
        void Replace(JObject old, JObject session) => Update(() =>
        {
            if (guest == null || Player == (string)old?["player"]) Become(session);
        });

        void Become(JObject session)
        {
            if ((string)session?["player"] != Player) accepted.Clear();
            guest = session;
        }

        async Task<JObject> Post(string path, string credential, JObject body)
        {
            var reply = await host.Post(address + path, credential, body.ToString(Formatting.None));
            JObject json = null;
            try { json = Parse(reply.Body ?? ""); }
            catch (JsonException) { } // A gateway's error page, or a captive portal.
            if (reply.Status / 100 == 2 && json != null) return json;
            int retryAfter;
            int.TryParse(reply.RetryAfter, out retryAfter);
            throw new LevelmatchException((string)json?["detail"] ?? "Cannot reach " + address, reply.Status, retryAfter, (string)json?["type"])
            {
                Taken = json?["taken"]?.Select(id => (string)id).ToList(),
            };
        }

        // Takes in what other copies have saved, then makes the change, if any, and saves the whole.
        // If storage fails, the change is still made in memory, and goes with the next save.
        void Update(Action change)
        {
            var pending = change;
            try
            {
                using ((host as ISharedHost)?.Lock(address))
                {
                    try { Merge(host.Load(address)); }
                    catch (JsonException) { } // Damaged, so the save can only mend it.
                    if (change == null) return;
                    pending = null;
                    change();
                    var state = new JObject { ["guest"] = guest, ["waiting"] = new JArray(waiting), ["accepted"] = new JArray(accepted) };
                    var text = state.ToString(Formatting.None);
                    host.Save(address, text);
                    known = text;
                }
            }
            catch (Exception error)
            {
                pending?.Invoke();
                Failed?.Invoke(error);
            }
        }

        // Applies the difference between what storage held and what it holds now.
        void Merge(string text)
        {
            var unchanged = string.IsNullOrEmpty(text) || text == known || text == loaded;
            loaded = text;
            if (unchanged) return;
            JObject before = Parse(known ?? "{}"), after = Parse(text);
            if (!JToken.DeepEquals(before["guest"], after["guest"])) Become(after["guest"] as JObject);
            Merge(waiting, before["waiting"], after["waiting"]);
            Merge(accepted, before["accepted"], after["accepted"]);
            known = text;
        }

        static void Merge(List<JObject> own, JToken before, JToken after)
        {
            Func<JToken, string> textOf = outcome => outcome.ToString(Formatting.None);
            var saved = (after ?? new JArray()).Cast<JObject>().ToList();
            var seen = new HashSet<string>((before ?? new JArray()).Select(textOf));
            var gone = new HashSet<string>(seen.Except(saved.Select(outcome => textOf(outcome))));
            own.RemoveAll(outcome => gone.Contains(textOf(outcome)));
            seen.UnionWith(own.Select(outcome => textOf(outcome)));
            own.AddRange(saved.Where(outcome => seen.Add(textOf(outcome))));
        }

        // By default the parser would turn an id that looks like a date into one.
        static JObject Parse(string text) =>
            JObject.Load(new JsonTextReader(new StringReader(text)) { DateParseHandling = DateParseHandling.None });
    }

#if UNITY_5_3_OR_NEWER
    public sealed class UnityHost : ISharedHost
    {
        public Task<Reply> Post(string url, string credential, string json)
        {
            var request = new UnityWebRequest(url, "POST")
            {
                uploadHandler = new UploadHandlerRaw(Encoding.UTF8.GetBytes(json)),
                downloadHandler = new DownloadHandlerBuffer(),
                timeout = 15,
            };
            request.SetRequestHeader("Authorization", "Bearer " + credential);
            request.SetRequestHeader("Content-Type", "application/json");
            var done = new TaskCompletionSource<Reply>();
            request.SendWebRequest().completed += _ =>
            {
                var reply = new Reply
                {
                    Status = (int)request.responseCode,
                    Body = request.downloadHandler.text,
                    RetryAfter = request.GetResponseHeader("Retry-After"),
                };
                request.Dispose();
                done.SetResult(reply);
            };
            return done.Task;
        }

#if UNITY_STANDALONE || UNITY_EDITOR
        // On a desktop several copies can run, and PlayerPrefs has no lock. The editor has always had a guest of its own.
        FileStore files;
        FileStore Files => files ?? (files = new FileStore(
            Path.Combine(Application.persistentDataPath, Application.isEditor ? "levelmatch-editor" : "levelmatch")));

        public IDisposable Lock(string name) => Files.Lock(name);

        // An earlier version of this file saved to PlayerPrefs. The first save moves that over.
        public string Load(string name) => Files.Load(name) ?? PlayerPrefs.GetString(name);

        public void Save(string name, string text)
        {
            Files.Save(name, text);
            PlayerPrefs.DeleteKey(name);
        }
#else
        public IDisposable Lock(string name) => null;

        public string Load(string name) => PlayerPrefs.GetString(name);

        public void Save(string name, string text)
        {
            PlayerPrefs.SetString(name, text);
            PlayerPrefs.Save();
        }
#endif
    }
#endif
}
